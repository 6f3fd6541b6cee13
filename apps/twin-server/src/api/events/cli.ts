import type { Command } from 'commander';
import { Client, type ClientOptions, withClientOptions } from '../../base/cli/client.ts';
import { print, table, timeOf } from '../../base/cli/output.ts';
import type { EventPage, SecurityEvent } from '../../core/events/schemas.ts';
import { queryOf } from '../devices/cli-support.ts';

type ListOptions = ClientOptions & { open?: boolean } & Partial<Record<'thing' | 'kind' | 'limit', string>>;

export function addEventCommands(program: Command): void {
  const events = program.command('events').description('show and acknowledge security events');

  withClientOptions(events.command('list', { isDefault: true }))
    .description('list security events, latest first')
    .option('--thing <id>', 'only those of this device')
    .option('--kind <kind>', 'only this kind, such as replay')
    .option('--open', 'only those that wait to be acknowledged')
    .option('--limit <count>', 'how many, up to 500', '50')
    .action(async (options: ListOptions) => {
      const { thing: thingId, kind, open, limit } = options;
      const page = await new Client(options).call<EventPage>(
        'GET',
        `/api/fleet/events?${queryOf({ thingId, kind, open, limit })}`,
      );
      print(options, page, page.total === 0 ? 'No security events.' : listing(page.items));
    });

  withClientOptions(events.command('acknowledge <ids...>'))
    .description('mark events as seen, until they happen again')
    .action(async (ids: string[], options: ClientOptions) => {
      const answer = await new Client(options).call<{ items: SecurityEvent[] }>(
        'POST',
        '/api/fleet/events/acknowledge',
        { ids },
      );
      print(options, answer, listing(answer.items));
    });
}

function listing(events: readonly SecurityEvent[]): string {
  const stateOf = ({ loud, open }: SecurityEvent): string =>
    open ? 'open' : loud ? 'acknowledged' : 'quiet';
  const rows = events.map((event) => [
    event.id,
    event.count,
    timeOf(event.lastAt),
    stateOf(event),
    event.detail,
  ]);
  const advice = new Set(
    events
      .filter(({ open }) => open)
      .map(({ kind, likelyCause, nextStep }) => `${kind}: ${likelyCause} ${nextStep}`),
  );
  return [table(['ID', 'COUNT', 'LATEST', 'STATE', 'DETAIL'], rows), ...advice].join('\n\n');
}
