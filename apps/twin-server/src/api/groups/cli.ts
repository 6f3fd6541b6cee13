import type { Command } from 'commander';
import { Client, type ClientOptions, withClientOptions } from '../../base/cli/client.ts';
import { print, table, timeOf } from '../../base/cli/output.ts';
import type { Group, GroupList } from '../../link/groups/schemas.ts';

const pathOf = (...segments: string[]): string =>
  ['/api/fleet/groups', ...segments.map(encodeURIComponent)].join('/');

function describe(groups: Group[]): string {
  const rows = groups.map((group) => [
    group.name,
    group.epoch,
    timeOf(group.expiresAt),
    group.members.join(' '),
  ]);
  return table(['GROUP', 'EPOCH', 'SEED EXPIRES', 'MEMBERS'], rows);
}

async function change(options: ClientOptions, method: string, path: string, body?: object): Promise<void> {
  const group = await new Client(options).call<Group>(method, path, body);
  print(options, group, describe([group]));
}

export function addGroupCommands(program: Command): void {
  const groups = program.command('group').description('let devices share sealed state through the broker');
  const command = (usage: string, about: string): Command =>
    withClientOptions(groups.command(usage)).description(about);

  command('list', 'list groups').action(async (options: ClientOptions) => {
    const list = await new Client(options).call<GroupList>('GET', pathOf());
    print(
      options,
      list,
      list.items.length > 0 ? describe(list.items) : 'No groups yet. Make one with: twinseal group create',
    );
  });
  command('create <name> [thingIds...]', 'make a group')
    .option('--seed-hours <hours>', 'how long a seed lasts (default: a week)', Number)
    .action((name: string, members: string[], options: ClientOptions & { seedHours?: number }) =>
      change(options, 'POST', pathOf(), { name, members, seedHours: options.seedHours }),
    );
  command('join <name> <thingId>', 'add a device, and deal a new seed').action(
    (name: string, thingId: string, options: ClientOptions) =>
      change(options, 'PUT', pathOf(name, 'members', thingId)),
  );
  command('leave <name> <thingId>', 'remove a device, and deal a new seed').action(
    (name: string, thingId: string, options: ClientOptions) =>
      change(options, 'DELETE', pathOf(name, 'members', thingId)),
  );
  command('deal <name>', 'deal a new seed now').action((name: string, options: ClientOptions) =>
    change(options, 'POST', pathOf(name, 'deal')),
  );
  command('delete <name>', 'delete a group').action(async (name: string, options: ClientOptions) => {
    await new Client(options).call('DELETE', pathOf(name));
    print(options, { deleted: name }, `Deleted the group ${name}.`);
  });
}
