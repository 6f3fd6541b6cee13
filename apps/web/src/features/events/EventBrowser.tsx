import type { EventQuery } from '@twinseal/server/api/events';
import type { ReactNode } from 'react';
import { EVENT_KINDS } from '../../lib/event-kinds.ts';
import { useChosenSite } from '../../lib/sites.ts';
import { useUrlState } from '../../lib/url-state.ts';
import { Panel } from '../../ui/Panel.tsx';
import { SearchField } from '../../ui/SearchField.tsx';
import { SiteFilter } from '../../ui/SiteSelect.tsx';
import { UrlSelect } from '../../ui/UrlSelect.tsx';
import { EventList } from './EventList.tsx';

const SHOWN = { '': 'Alarming', open: 'Not acknowledged', all: 'Routine too' };
const KINDS = { '': 'Every kind', ...Object.fromEntries(EVENT_KINDS.map((kind) => [kind, kind])) };

/** Events with their filters, for one device or for all. */
export function EventBrowser({ thingId }: { thingId?: string }): ReactNode {
  const [show] = useUrlState('show');
  const [kindName] = useUrlState('kind');
  const [typedId] = useUrlState('thing');
  const site = useChosenSite();
  const kind = EVENT_KINDS.find((known) => known === kindName);
  const query: EventQuery = {
    thingId,
    q: thingId ? undefined : typedId.trim(),
    site,
    kind,
    open: show === 'open' || undefined,
    loud: (show === '' && !kind) || undefined,
  };
  const filters = (
    <>
      {!thingId && <SearchField parameter="thing" label="Thing ID" size="xs" maxLength={256} />}
      {!thingId && <SiteFilter size="xs" />}
      <UrlSelect parameter="kind" label="Kind" options={KINDS} size="xs" />
      <UrlSelect parameter="show" label="Show" options={SHOWN} size="xs" />
    </>
  );
  return (
    <Panel
      title="Security events"
      hint="Grouped by device and kind. None of these frames changed a twin."
      actions={filters}
      flush
    >
      <EventList key={JSON.stringify(query)} query={query} explained />
    </Panel>
  );
}
