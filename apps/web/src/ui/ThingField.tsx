import type { TextInputProps } from '@mantine/core';
import { useDebouncedState } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { useGet } from '../lib/query.ts';
import { SuggestField } from './SuggestField.tsx';

/** The field `thingId`, which searches the fleet as you type. */
export function ThingField(props: TextInputProps): ReactNode {
  const [typed, setTyped] = useDebouncedState('', 200);
  const found = useGet('/api/fleet/devices', {
    query: { q: typed.slice(0, 200), limit: 12 },
    keepLast: true,
  });
  const suggestions = found.data?.items.map(({ thingId }) => thingId) ?? [];
  return (
    <SuggestField
      name="thingId"
      suggestions={suggestions}
      onChange={({ target }) => setTyped(target.value)}
      {...props}
    />
  );
}
