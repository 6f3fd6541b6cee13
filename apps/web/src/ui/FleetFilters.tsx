import { Group, TextInput } from '@mantine/core';
import { IconFilter } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { STATUS_FILTERS } from '../lib/fleet-filter.ts';
import { onFields } from '../lib/form.ts';
import { useGet } from '../lib/query.ts';
import { useUrlState } from '../lib/url-state.ts';
import { SearchField } from './SearchField.tsx';
import { SiteFilter } from './SiteSelect.tsx';
import { TypeFilter } from './TypeSelect.tsx';
import { UrlSelect } from './UrlSelect.tsx';

/** Shown once there is a version to choose. */
function FirmwareFilter(): ReactNode {
  const [chosen] = useUrlState('firmware');
  const { data } = useGet('/api/fleet/firmware/releases');
  const versions = [...(data?.items ?? []).map(({ version }) => version), chosen].filter(Boolean);
  if (versions.length === 0) return null;
  const options = Object.fromEntries(versions.map((version) => [version, `Firmware ${version}`]));
  return <UrlSelect parameter="firmware" label="Firmware" options={{ '': 'Any firmware', ...options }} />;
}

export function FleetFilters(): ReactNode {
  const [filter, setFilter] = useUrlState('filter');
  const [draft, setDraft] = useState<string>();
  function apply(text: string): void {
    setFilter(text);
    setDraft(undefined);
  }
  return (
    <Group gap="xs">
      <SearchField parameter="q" label="Search devices" maxLength={200} flex="2 1 10rem" />
      <SiteFilter />
      <TypeFilter />
      <UrlSelect parameter="status" label="Status" options={{ '': 'Any status', ...STATUS_FILTERS }} />
      <FirmwareFilter />
      {/* Half-typed RQL is never valid, so it waits for Enter or for the focus to leave. */}
      <form style={{ flex: '3 1 18rem' }} onSubmit={onFields((fields) => apply(fields.text('filter')))}>
        <TextInput
          type="search"
          name="filter"
          aria-label="RQL filter"
          placeholder="RQL, then Enter: gt(features/climate/properties/temperature,25)"
          leftSection={<IconFilter size={16} aria-hidden />}
          value={draft ?? filter}
          onChange={({ target }) => (target.value === '' ? apply('') : setDraft(target.value))}
          onBlur={({ target }) => draft !== undefined && apply(target.value.trim())}
          spellCheck={false}
          autoCapitalize="none"
          maxLength={4000}
        />
      </form>
    </Group>
  );
}
