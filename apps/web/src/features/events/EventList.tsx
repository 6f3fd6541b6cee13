import { Anchor, Button, SimpleGrid, Text } from '@mantine/core';
import { IconInfoCircle, IconShieldX } from '@tabler/icons-react';
import type { EventQuery, SecurityEvent } from '@twinseal/server/api/events';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { send } from '../../lib/api.ts';
import { count } from '../../lib/format.ts';
import { useLive } from '../../lib/live.ts';
import { useAction, useGet, useRefresher } from '../../lib/query.ts';
import { useSteadyOrder } from '../../lib/steady-order.ts';
import { Ago } from '../../ui/Ago.tsx';
import { DeviceLink } from '../../ui/DeviceLink.tsx';
import { Feed, FeedItem } from '../../ui/Feed.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { ErrorNote } from '../../ui/Note.tsx';
import { Pager } from '../../ui/Pager.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { NoEvents } from './NoEvents.tsx';

const PAGE_SIZE = 25;

function Explanation({ event }: { event: SecurityEvent }): ReactNode {
  const parts = {
    'What happened': event.detail,
    'Likely cause': event.likelyCause,
    'Next step': event.nextStep,
  };
  return (
    <SimpleGrid type="container" cols={{ base: 1, '40rem': 3 }} verticalSpacing={6} mt={2}>
      {Object.entries(parts).map(([heading, words]) => (
        <div key={heading}>
          <Text size="xs" c="dimmed" fw={600}>
            {heading}
          </Text>
          {words}
        </div>
      ))}
    </SimpleGrid>
  );
}

function EventItem({
  event,
  explained,
  named,
}: {
  event: SecurityEvent;
  explained?: boolean;
  named: boolean;
}): ReactNode {
  const acknowledge = useAction(() =>
    send('POST', '/api/fleet/events/acknowledge', { body: { ids: [event.id] } }),
  );
  const tone = event.open ? 'bad' : 'quiet';
  const device = event.drill ? (
    <Anchor component={Link} href="/security/drill" fw={560}>
      The drill's device
    </Anchor>
  ) : event.thingId ? (
    <DeviceLink thingId={event.thingId} tab="security" />
  ) : (
    'No registered device'
  );
  return (
    <FeedItem
      icon={event.loud ? IconShieldX : IconInfoCircle}
      tone={tone}
      title={
        <>
          {event.title} <Tag tone={tone} label={count(event.count, 'time')} />{' '}
          {event.drill && <Tag tone="calm" label="Drill" />}
        </>
      }
      meta={
        <>
          {named && <>{device} · </>}
          {event.kind} · <Ago time={event.lastAt} />
          {!event.open && event.acknowledged && ` · acknowledged by ${event.acknowledged.by}`}
        </>
      }
      action={
        explained &&
        event.open &&
        event.mayAcknowledge && (
          <Button
            size="xs"
            variant="default"
            loading={acknowledge.isPending}
            onClick={() => acknowledge.mutate()}
          >
            Acknowledge
          </Button>
        )
      }
    >
      {explained && (
        <>
          {event.drill ? (
            `${event.detail} The drill did this on purpose, so there is nothing to do.`
          ) : (
            <Explanation event={event} />
          )}
          <ErrorNote error={acknowledge.error} />
        </>
      )}
    </FeedItem>
  );
}

interface EventListProps {
  /** With a `limit`, only that many show and there are no pages. */
  query: EventQuery;
  /** Show the cause, the next step and the button to acknowledge. */
  explained?: boolean;
}

function Events({ items, query, explained }: EventListProps & { items: SecurityEvent[] }): ReactNode {
  const events = useSteadyOrder(items);
  return (
    <Feed label="Security events">
      {events.map((event) => (
        <EventItem key={event.id} event={event} explained={explained} named={!query.thingId} />
      ))}
    </Feed>
  );
}

export function EventList({ query, explained }: EventListProps): ReactNode {
  const [offset, setOffset] = useState(0);
  const page = useGet('/api/fleet/events', { query: { limit: PAGE_SIZE, offset, ...query } });
  const reload = useRefresher('/api/fleet/events');
  useLive({ events: true }, { event: reload, refetch: reload, ready: reload });
  return (
    <Loaded query={page}>
      {({ items, total, hidden }) => (
        <>
          {total === 0 ? (
            <NoEvents query={query} hidden={hidden} />
          ) : (
            <Events items={items} query={query} explained={explained} />
          )}
          {!query.limit && <Pager offset={offset} size={PAGE_SIZE} total={total} onChange={setOffset} />}
        </>
      )}
    </Loaded>
  );
}
