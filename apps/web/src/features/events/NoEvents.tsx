import { IconEyeOff, IconFilterOff, IconShieldCheck } from '@tabler/icons-react';
import type { EventQuery } from '@twinseal/server/api/events';
import type { ReactNode } from 'react';
import { Empty } from '../../ui/Empty.tsx';

/** An empty list is an all-clear only when nothing is hidden or filtered out. */
export function NoEvents({ query, hidden }: { query: EventQuery; hidden: boolean }): ReactNode {
  if (hidden) {
    return (
      <Empty
        icon={IconEyeOff}
        title={query.thingId ? 'You may not see its events' : 'No events that you may see'}
      >
        A device's events show only to those who may read all of it. Ask an admin if you need them.
      </Empty>
    );
  }
  if (query.q || query.site || query.kind || query.open) {
    return (
      <Empty icon={IconFilterOff} title="No such events">
        Widen the filters to see the others.
      </Empty>
    );
  }
  return (
    <Empty icon={IconShieldCheck} title="Nothing has been refused">
      A replayed, altered or forged frame shows here at once, with its likely cause.
    </Empty>
  );
}
