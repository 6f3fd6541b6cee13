import { Checkbox, Text, TextInput } from '@mantine/core';
import { useDebouncedState } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { count } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import classes from './DevicesField.module.css';

const OFFERED = 100;

interface DevicesFieldProps {
  label: string;
  description?: string;
  site?: string;
  value: string[];
  onChange: (thingIds: string[]) => void;
}

/** Picks devices from a list that narrows as you type. */
export function DevicesField({ label, description, site, value, onChange }: DevicesFieldProps): ReactNode {
  const [typed, setTyped] = useDebouncedState('', 200);
  // These stay on top, so that one which is deleted or far down the list can be unticked.
  const [initial] = useState(value);
  const query = { site, q: typed.slice(0, 200), limit: OFFERED };
  const { items = [], total = 0 } = useGet('/api/fleet/devices', { query, keepLast: true }).data ?? {};
  const names = new Map<string, string | null>(typed ? [] : initial.map((thingId) => [thingId, null]));
  for (const { thingId, name } of items) names.set(thingId, name);
  if (!typed) for (const thingId of value) if (!names.has(thingId)) names.set(thingId, null);
  return (
    <div>
      <TextInput
        type="search"
        label={value.length > 0 ? `${label} (${value.length})` : label}
        description={description}
        placeholder="Search"
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
      />
      <fieldset className={classes.devices} aria-label={label}>
        {[...names].map(([thingId, name]) => (
          <Checkbox
            key={thingId}
            size="xs"
            label={
              <>
                <bdi>{name || thingId}</bdi> {name && <span>{thingId}</span>}
              </>
            }
            checked={value.includes(thingId)}
            onChange={({ target }) =>
              onChange(target.checked ? [...value, thingId] : value.filter((id) => id !== thingId))
            }
          />
        ))}
        {(names.size === 0 || total > OFFERED) && (
          <Text size="xs" c="dimmed">
            {total === 0
              ? 'No device matches.'
              : `Search to find the other ${count(total - OFFERED, 'device')}.`}
          </Text>
        )}
      </fieldset>
    </div>
  );
}
