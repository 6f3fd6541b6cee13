import { ApiError } from '../../base/errors.ts';
import { First } from '../../base/first.ts';
import { quote } from '../../base/json/keys.ts';
import { record as audit } from '../../core/audit/audit.ts';
import { KINDS } from '../../core/events/kinds.ts';
import { type EventGroup, eventGroups, groupsOf, isOpen, openEvents } from '../../core/events/record.ts';
import { Acknowledgement, EventPage, EventQuery, type SecurityEvent } from '../../core/events/schemas.ts';
import { concern, seesFleet, viewEvent } from '../../core/events/views.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { standsAt } from '../../core/sites/record.ts';
import type { Needs } from '../../features/feature.ts';
import type { Store, Transaction } from '../../storage/contract/collection.ts';

const tags = ['Security events'];

export function install({ app, data, events }: Needs<'app' | 'data' | 'events'>): void {
  app.get(
    '/api/fleet/events',
    {
      schema: {
        summary: 'List security events',
        tags,
        querystring: EventQuery,
        response: { 200: EventPage },
      },
    },
    async ({ principal, query }) => {
      // If the store takes no writes, what it holds is still worth showing.
      await events.flush().catch(() => {});
      return listEvents(data, principal, query);
    },
  );

  app.post(
    '/api/fleet/events/acknowledge',
    { config: { role: 'operator' }, schema: { summary: 'Acknowledge events', tags, body: Acknowledgement } },
    async ({ principal, body }) => {
      await events.flush();
      const groups = await data.transact((transaction) => {
        // Asking for all first has their records loaded together.
        for (const id of body.ids)
          concern(transaction, principal, transaction.get(eventGroups, id)?.thingId ?? null);
        return body.ids.map((id) => acknowledge(transaction, principal, id));
      });
      return { items: await viewAll(data, principal, groups) };
    },
  );
}

async function listEvents(data: Store, principal: Principal, query: EventQuery): Promise<EventPage> {
  const { thingId, q, site, kind, loud, open, offset = 0, limit = 100 } = query;
  const page = new First<EventGroup>(offset + limit, (a, b) => b.lastAt - a.lastAt);
  const matches = (group: EventGroup): boolean =>
    (kind === undefined || group.kind === kind) &&
    (loud === undefined || KINDS[group.kind].loud === loud) &&
    (open === undefined || isOpen(group) === open);
  const part = q?.toLowerCase();
  let total = 0;
  // Whatever `q` is, or it would tell which hidden things have events.
  let hidden = thingId
    ? await data.read((reader) => concern(reader, principal, thingId) === 'none')
    : !seesFleet(principal);
  for await (const groups of candidates(data, query)) {
    const matching = groups.filter(matches);
    const visible = await data.read((reader) =>
      matching.filter((group) => concern(reader, principal, group.thingId) !== 'none'),
    );
    hidden ||= visible.length < matching.length;
    const named = part ? visible.filter((group) => group.thingId?.toLowerCase().includes(part)) : visible;
    const found = site
      ? await data.read((reader) => named.filter((group) => standsAt(reader, group.thingId, site)))
      : named;
    for (const group of found) page.offer(group);
    total += found.length;
  }
  return { items: await viewAll(data, principal, page.sorted().slice(offset)), total, hidden };
}

async function* candidates(data: Store, { thingId, kind, open }: EventQuery): AsyncGenerator<EventGroup[]> {
  if (thingId) return yield await data.read((reader) => groupsOf(reader, thingId));
  const query = open ? { index: openEvents } : { prefix: kind && `${kind}/` };
  for await (const page of data.scan(eventGroups, query)) yield page.map(({ value }) => value);
}

function viewAll(data: Store, principal: Principal, groups: readonly EventGroup[]): Promise<SecurityEvent[]> {
  return data.read((reader) => groups.flatMap((group) => viewEvent(reader, principal, group) ?? []));
}

function acknowledge(transaction: Transaction, principal: Principal, id: string): EventGroup {
  const group = transaction.get(eventGroups, id);
  const allowed = group ? concern(transaction, principal, group.thingId) : 'none';
  if (!group || allowed === 'none') {
    throw new ApiError(404, 'events:event.notfound', `There is no event ${quote(id)} that you may see.`);
  }
  if (allowed === 'see') {
    throw new ApiError(
      403,
      'events:event.notmodifiable',
      `Acknowledging ${quote(id)} needs WRITE on its thing.`,
    );
  }
  if (group.acknowledged?.count === group.count) return group;
  const { kind, count, thingId } = group;
  const acknowledged = { ...group, acknowledged: { by: principal.name, at: transaction.now, count } };
  transaction.write(eventGroups, id, acknowledged);
  audit(transaction, {
    actor: principal.subject,
    action: 'event.acknowledge',
    thingId: thingId ?? undefined,
    target: kind,
  });
  return acknowledged;
}
