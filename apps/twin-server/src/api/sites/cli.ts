import { type Command, Option } from 'commander';
import { Client, type ClientOptions, withClientOptions } from '../../base/cli/client.ts';
import { print, printable, table } from '../../base/cli/output.ts';
import { SetupError } from '../../base/errors.ts';
import type { Site, SiteChange, SiteList } from '../../core/sites/schemas.ts';
import type { BulkResult } from '../../features/jobs/schemas.ts';
import { type ManyOptions, selectionOf, withSelectionOptions } from '../devices/cli-support.ts';

const SITES = '/api/fleet/sites';

type Settings = ClientOptions & {
  name?: string;
  timeZone?: string;
  parent?: string | false;
  recipients?: string;
};

const sitePath = (id: string): string => `${SITES}/${encodeURIComponent(id)}`;
const memberPath = (id: string, user: string): string =>
  `${sitePath(id)}/members/${encodeURIComponent(user)}`;

function siteTable(sites: Site[]): string {
  return table(
    ['ID', 'NAME', 'WITHIN', 'TIME ZONE', 'MEMBERS'],
    sites.map(({ id, name, parentId, timeZone, members }) => [
      id,
      name,
      parentId ?? undefined,
      timeZone,
      members?.map(({ user, role }) => `${user} (${role})`).join(', ') || undefined,
    ]),
  );
}

function changeOf({ name, timeZone, parent, recipients }: Settings): SiteChange {
  return {
    name,
    timeZone,
    parentId: parent === false ? null : parent,
    recipients: recipients?.split(/[,\s]+/).filter(Boolean),
  };
}

async function callForSite(
  options: ClientOptions,
  method: string,
  path: string,
  body?: object,
): Promise<void> {
  const site = await new Client(options).call<Site>(method, path, body);
  print(options, site, siteTable([site]));
}

async function place(id: string, thingIds: string[], options: ManyOptions): Promise<void> {
  const action = { type: 'place', siteId: id === '-' ? null : id };
  const request = { select: selectionOf(thingIds, options), all: options.all, action };
  const result = await new Client(options).call<BulkResult>('POST', '/api/fleet/bulk', request);
  print(
    options,
    result,
    [`Moved: ${result.succeeded}`, ...result.failures.map(({ message }) => printable(message))].join('\n'),
  );
  if (result.failed > 0) throw new SetupError(`${result.failed} could not be moved.`);
}

export function addSiteCommands(program: Command): void {
  const site = program
    .command('site')
    .description('group devices by where they stand, and let people in by site');
  const command = (usage: string, description: string): Command =>
    withClientOptions(site.command(usage)).description(description);
  const withSettings = (usage: string, description: string): Command =>
    command(usage, description)
      .option('--name <name>', 'the name that people see')
      .option('--time-zone <zone>', 'such as Europe/Oslo')
      .option('--parent <id>', 'the site that it lies within')
      .option('--recipients <addresses>', 'who gets its alert mails, with commas between');

  command('list', 'list the sites').action(async (options: ClientOptions) => {
    const list = await new Client(options).call<SiteList>('GET', SITES);
    print(
      options,
      list,
      list.items.length > 0 ? siteTable(list.items) : 'No sites found. Add one with: twinseal site add ID',
    );
  });

  withSettings('add <id>', 'add a site').action((id: string, options: Settings) =>
    callForSite(options, 'POST', SITES, { ...changeOf(options), id, name: options.name ?? id }),
  );

  withSettings('change <id>', 'change a site')
    .option('--no-parent', 'move it to the top')
    .action((id: string, options: Settings) =>
      callForSite(options, 'PATCH', sitePath(id), changeOf(options)),
    );

  command('remove <id>', 'remove an empty site').action(async (id: string, options: ClientOptions) => {
    await new Client(options).call('DELETE', sitePath(id));
    print(options, { removed: id }, `Removed ${printable(id)}.`);
  });

  command('grant <id> <user>', 'let a user in at a site and all below it')
    .addOption(
      new Option('--role <role>', 'what they may do there').choices(['viewer', 'operator']).default('viewer'),
    )
    .action((id: string, user: string, options: ClientOptions & { role: string }) =>
      callForSite(options, 'PUT', memberPath(id, user), { role: options.role }),
    );

  command('withdraw <id> <user>', 'end a membership').action(
    (id: string, user: string, options: ClientOptions) =>
      callForSite(options, 'DELETE', memberPath(id, user)),
  );

  withSelectionOptions(command('place <id> [thingIds...]', "move devices to a site, or to none with '-'"))
    .option('--all', 'every device')
    .action(place);
}
