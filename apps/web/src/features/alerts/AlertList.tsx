import { Button } from '@mantine/core';
import { IconBellCheck, IconBellRinging } from '@tabler/icons-react';
import type { Alert } from '@twinseal/server/api/alerts';
import { type ReactNode, useState } from 'react';
import { send } from '../../lib/api.ts';
import { count, humanize } from '../../lib/format.ts';
import { useLive } from '../../lib/live.ts';
import { useAction, useGet, useRefresher } from '../../lib/query.ts';
import { useSteadyOrder } from '../../lib/steady-order.ts';
import { Ago } from '../../ui/Ago.tsx';
import { DeviceLink } from '../../ui/DeviceLink.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { Feed, FeedItem } from '../../ui/Feed.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { ErrorNote } from '../../ui/Note.tsx';
import { Pager } from '../../ui/Pager.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Tag } from '../../ui/Tag.tsx';

const ALERTS = '/api/fleet/alerts';
const PAGE_SIZE = 25;

function AlertItem({ alert, named }: { alert: Alert; named: boolean }): ReactNode {
  const acknowledge = useAction(() => send('POST', `${ALERTS}/acknowledge`, { body: { ids: [alert.id] } }));
  const firing = alert.state === 'firing';
  const urgency = alert.severity === 'critical' ? 'bad' : 'warn';
  const tone = firing ? urgency : 'good';
  return (
    <FeedItem
      icon={firing ? IconBellRinging : IconBellCheck}
      tone={tone}
      title={
        <>
          {alert.ruleName} <Tag tone={tone} label={firing ? humanize(alert.severity) : 'Resolved'} />
        </>
      }
      meta={
        <>
          {named && alert.thingId && (
            <>
              <DeviceLink thingId={alert.thingId} /> ·{' '}
            </>
          )}
          <Ago time={firing ? alert.firedAt : alert.resolvedAt} /> · {alert.message}
          {alert.timesFired > 1 && ` · fired ${count(alert.timesFired, 'time')}`}
          {alert.acknowledged && ` · acknowledged by ${alert.acknowledged.by}`}
        </>
      }
      action={
        firing &&
        !alert.acknowledged &&
        alert.mayAcknowledge && (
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
      {acknowledge.error && <ErrorNote error={acknowledge.error} />}
    </FeedItem>
  );
}

function Alerts({ items, named }: { items: Alert[]; named: boolean }): ReactNode {
  return (
    <Feed label="Alerts">
      {useSteadyOrder(items).map((alert) => (
        <AlertItem key={alert.id} alert={alert} named={named} />
      ))}
    </Feed>
  );
}

export function AlertList({ state, thingId }: { state: Alert['state']; thingId?: string }): ReactNode {
  const [offset, setOffset] = useState(0);
  const page = useGet(ALERTS, { query: { state, thingId, offset, limit: PAGE_SIZE } });
  const reload = useRefresher(ALERTS);
  useLive(thingId ? { device: thingId } : { alerts: true }, {
    alert: reload,
    refetch: reload,
    ready: reload,
  });
  if (state === 'resolved' && offset === 0 && !page.data?.total) return null;
  return (
    <Panel title={state === 'firing' ? 'Alerts firing' : 'Resolved'} flush>
      <Loaded query={page}>
        {({ items, total }) => (
          <>
            {total === 0 && (
              <Empty icon={IconBellCheck} title="Nothing is firing">
                Under Rules, you can watch for a value past a limit, a device gone silent, or a security
                event.
              </Empty>
            )}
            <Alerts items={items} named={!thingId} />
            <Pager offset={offset} size={PAGE_SIZE} total={total} onChange={setOffset} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
