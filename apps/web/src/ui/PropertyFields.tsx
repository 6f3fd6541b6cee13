import { Text, TextInput } from '@mantine/core';
import type { DeclaredProperty } from '@twinseal/server/api/declarations';
import type { Selection } from '@twinseal/server/api/selection';
import { type ReactNode, useState } from 'react';
import { formatRange } from '../lib/format.ts';
import { useGet } from '../lib/query.ts';
import { SuggestField } from './SuggestField.tsx';

interface PropertyFieldsProps {
  /** Goes before the names `feature` and `property`. */
  prefix?: string;
  labels?: [feature: string, property: string];
  initial?: { feature: string; property: string };
  among?: Selection;
  /** Offer only what can be set. */
  settings?: boolean;
  children?: (known: DeclaredProperty | undefined) => ReactNode;
}

/** Two cells of a grid, which offer the known properties and say so when the one typed is none of them. */
export function PropertyFields(props: PropertyFieldsProps): ReactNode {
  const { prefix = '', labels = ['Feature', 'Property'], initial, among = {}, settings, children } = props;
  const { thingIds, except: _except, ...selectors } = among;
  const query = { ...selectors, thingId: thingIds?.length === 1 ? thingIds[0] : undefined };
  const { data } = useGet('/api/fleet/known', { query });
  const [feature, setFeature] = useState(initial?.feature ?? '');
  const [property, setProperty] = useState(initial?.property ?? '');
  const offered = (data?.properties ?? []).filter(({ writable }) => writable || !settings);
  const inFeature = offered.filter((each) => each.feature === feature.trim());
  const known = inFeature.find((each) => each.property === property.trim());
  const alike = offered.find((each) => each.property === property.trim()) ?? inFeature[0];
  return (
    <>
      <SuggestField
        name={`${prefix}feature`}
        label={labels[0]}
        placeholder={offered[0]?.feature}
        suggestions={offered.map((each) => each.feature)}
        value={feature}
        onChange={({ target }) => setFeature(target.value)}
        required
      />
      <SuggestField
        name={`${prefix}property`}
        label={labels[1]}
        placeholder={(inFeature[0] ?? offered[0])?.property}
        suggestions={(feature ? inFeature : offered).map((each) => each.property)}
        value={property}
        onChange={({ target }) => setProperty(target.value)}
        required
      />
      {data && feature && property && !known && (
        <Text size="xs" c="var(--warn)" role="status" style={{ gridColumn: '1 / -1' }}>
          No type has {settings ? 'the setting' : 'the property'} {feature}/{property}, nor does any{' '}
          {data.partial ? 'of the first 200 devices' : 'device'}.
          {alike && ` Did you mean ${alike.feature}/${alike.property}?`}
        </Text>
      )}
      {children?.(known)}
    </>
  );
}

interface KnownValueFieldProps {
  name: string;
  label: string;
  known: DeclaredProperty | undefined;
  /** For a property that nothing is known about. */
  hint: string;
  initial?: string;
}

/** A known number is held to its range. */
export function KnownValueField({ name, label, known, hint, initial }: KnownValueFieldProps): ReactNode {
  const range = known?.type === 'number' && { type: 'number', step: 'any', min: known.min, max: known.max };
  const description = range
    ? `A number. ${formatRange(known)}`
    : known?.type === 'boolean'
      ? 'true or false.'
      : hint;
  return (
    <TextInput
      name={name}
      label={label}
      description={description}
      defaultValue={initial}
      required
      {...range}
    />
  );
}
