import { Group, TextInput } from '@mantine/core';
import { IconFilter } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { STATUS_FILTERS } from '../lib/fleet-filter.ts';
import { onFields } from '../lib/form.ts';
import { useUrlState } from '../lib/url-state.ts';
import { SearchField } from './SearchField.tsx';
import { UrlSelect } from './UrlSelect.tsx';

export function FleetFilters(): ReactNode {
  const [filter, setFilter] = useUrlState('filter');
  return (
    <Group gap="xs">
      <SearchField parameter="q" label="Search devices" maxLength={200} flex="2 1 10rem" />
      <UrlSelect parameter="status" label="Status" options={{ '': 'Any status', ...STATUS_FILTERS }} />
      {/* Half-typed RQL is never valid, so it waits for Enter. */}
      <form style={{ flex: '3 1 18rem' }} onSubmit={onFields((fields) => setFilter(fields.text('filter')))}>
        <TextInput
          type="search"
          name="filter"
          aria-label="RQL filter"
          placeholder="RQL, then Enter: gt(features/climate/properties/temperature,25)"
          leftSection={<IconFilter size={16} aria-hidden />}
          defaultValue={filter}
          onChange={({ target }) => target.value === '' && setFilter('')}
          spellCheck={false}
          autoCapitalize="none"
          maxLength={4000}
        />
      </form>
    </Group>
  );
}
