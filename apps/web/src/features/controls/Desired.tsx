import { Button, Group, Text } from '@mantine/core';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import { stringifyJson } from '../../lib/exact-json.ts';
import { onFields } from '../../lib/form.ts';
import { formatAs } from '../../lib/format.ts';
import { type Property, propertiesOf } from '../../lib/properties.ts';
import { useAction } from '../../lib/query.ts';
import { DataTable } from '../../ui/DataTable.tsx';
import { ErrorNote } from '../../ui/Note.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { readValue, ValueInput } from '../../ui/ValueInput.tsx';

/** A merge patch, since the feature may not exist yet. Null withdraws the wish. */
function setDesired(thingId: string, { feature, property }: Property, value: unknown): Promise<unknown> {
  const desiredProperties = property.split('/').reduceRight((inner, key) => ({ [key]: inner }), value);
  const body = { features: { [feature]: { desiredProperties: Object(desiredProperties) } } };
  return send('PATCH', '/api/2/things/{thingId}', { path: { thingId }, body });
}

function Wish({ thingId, property }: { thingId: string; property: Property }): ReactNode {
  const { label, type, min, max, desired, reported } = property;
  const action = useAction((value: unknown) => setDesired(thingId, property, value));
  return (
    <form onSubmit={onFields((fields) => action.mutate(readValue(fields, 'value', type)))}>
      <Group gap={6}>
        <ValueInput
          key={String(desired)}
          name="value"
          label={label}
          type={type}
          min={min}
          max={max}
          words={property.words}
          initial={desired ?? reported}
        />
        <Button
          type="submit"
          size="xs"
          variant="default"
          loading={action.isPending}
          aria-label={`Set ${label}`}
        >
          Set
        </Button>
        {desired !== undefined && (
          <Button
            size="xs"
            variant="default"
            onClick={() => action.mutate(null)}
            aria-label={`Clear ${label}`}
          >
            Clear
          </Button>
        )}
        <ErrorNote error={action.error} />
      </Group>
    </form>
  );
}

function Agreement({ device, property }: { device: DeviceDetail; property: Property }): ReactNode {
  if (property.desired === undefined) return <Tag tone="quiet" label="Not set" />;
  if (stringifyJson(property.desired) === stringifyJson(property.reported))
    return <Tag tone="good" label="Applied" />;
  const refusal = device.link.desiredRefusals.find(
    (item) => `${item.feature}/${item.property}` === property.id,
  );
  if (!refusal) return <Tag tone="calm" label="Pending" />;
  return (
    <>
      <Tag tone="bad" label="Refused" />
      <Text size="xs" c="dimmed">
        {refusal.reason}
      </Text>
    </>
  );
}

function sourceOf({ link }: DeviceDetail, { id, desired }: Property): string {
  const source = link.settingSources.find((item) => `${item.feature}/${item.property}` === id);
  if (desired === undefined) return '';
  return source && source.from !== 'device' ? `The ${source.from} ${source.name ?? ''}` : 'This device';
}

export function Desired({ device }: { device: DeviceDetail }): ReactNode {
  const settings = propertiesOf(device).filter(({ writable, desired }) => writable || desired !== undefined);
  if (settings.length === 0) return null;
  return (
    <Panel title="Settings" hint="A desired value waits for the device, however long it sleeps." flush>
      <DataTable
        label="Desired and reported values"
        rows={settings}
        rowKey={({ id }) => id}
        columns={[
          { title: 'Setting', cell: ({ label }) => <b>{label}</b> },
          { title: 'Reported', cell: (property) => formatAs(property.reported, property) },
          {
            title: 'Desired',
            cell: (property) =>
              device.may.edit ? (
                <Wish thingId={device.thingId} property={property} />
              ) : (
                formatAs(property.desired, property)
              ),
          },
          ...(device.type
            ? [{ title: 'From', cell: (property: Property) => sourceOf(device, property) }]
            : []),
          { title: 'State', cell: (property) => <Agreement device={device} property={property} /> },
        ]}
      />
    </Panel>
  );
}
