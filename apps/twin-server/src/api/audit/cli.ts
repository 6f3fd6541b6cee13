import type { Command } from 'commander';
import { Client, type ClientOptions, withClientOptions } from '../../base/cli/client.ts';
import { print, table, timeOf } from '../../base/cli/output.ts';
import type { AuditPage } from '../../core/audit/schemas.ts';

type Options = ClientOptions & Partial<Record<'actor' | 'action' | 'thing' | 'limit' | 'cursor', string>>;

export function addAuditCommands(program: Command): void {
  withClientOptions(program.command('audit'))
    .description('show the audit log, newest first')
    .option('--actor <name>', 'only what this user did')
    .option('--action <action>', 'only this action, or a family such as "user"')
    .option('--thing <id>', 'only what concerns this thing')
    .option('--limit <count>', 'how many entries, up to 1000', '100')
    .option('--cursor <cursor>', 'go on from an earlier page')
    .action(async (options: Options) => {
      const { actor, action, thing: thingId, limit, cursor } = options;
      const query = new URLSearchParams();
      for (const [name, value] of Object.entries({ actor, action, thingId, limit, cursor })) {
        if (value) query.set(name, value);
      }
      const page = await new Client(options).call<AuditPage>('GET', `/api/fleet/audit?${query}`);
      const rows = page.items.map((item) => [
        timeOf(item.at),
        item.actor,
        item.action,
        item.thingId,
        item.target,
      ]);
      const more = page.cursor ? `\n\nFor older entries, add --cursor ${page.cursor}` : '';
      print(options, page, table(['TIME', 'ACTOR', 'ACTION', 'THING', 'TARGET'], rows) + more);
    });
}
