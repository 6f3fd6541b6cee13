import { IconBellCheck } from '@tabler/icons-react';
import type { Alert } from '@twinseal/server/api/alerts';
import { type ReactNode, useMemo, useState } from 'react';
import { useLive } from '../../lib/live.ts';
import { useGet, useRefresher } from '../../lib/query.ts';
import { useChosenSite } from '../../lib/sites.ts';
import { useSteadyOrder } from '../../lib/steady-order.ts';
import { Empty } from '../../ui/Empty.tsx';
import { Feed } from '../../ui/Feed.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Pager } from '../../ui/Pager.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { AlertItem } from './AlertItem.tsx';

const ALERTS = '/api/fleet/alerts';
const PAGE_SIZE = 25;

function Alerts({ items, named }: { items: Alert[]; named: boolean }): ReactNode {
  const firings = useMemo(() => items.map((alert) => ({ ...alert, id: alert.firingId })), [items]);
  return (
    <Feed label="Alerts">
      {useSteadyOrder(firings).map((alert) => (
        <AlertItem key={alert.id} alert={alert} named={named} />
      ))}
    </Feed>
  );
}

export function AlertList({ state, thingId }: { state: Alert['state']; thingId?: string }): ReactNode {
  const [offset, setOffset] = useState(0);
  const site = useChosenSite();
  const page = useGet(ALERTS, {
    query: { state, thingId, site, history: state === 'resolved', offset, limit: PAGE_SIZE },
  });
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
              <Empty
                icon={IconBellCheck}
                title={site ? 'Nothing is firing at this site' : 'Nothing is firing'}
              >
                That is, on the things that you may read. Under Rules, you can watch for a value past a limit,
                a device gone silent, or a security event.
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
