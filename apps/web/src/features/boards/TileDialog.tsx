import { NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import type { Devices, Plan, ShownBoard, Tile } from '@twinseal/server/api/boards';
import { type ReactNode, useState } from 'react';
import { send } from '../../lib/api.ts';
import { FieldError, type Fields } from '../../lib/form.ts';
import { humanize } from '../../lib/format.ts';
import { withLabels } from '../../lib/properties.ts';
import { useGet } from '../../lib/query.ts';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { useTypes } from '../../ui/TypeSelect.tsx';
import { DevicesField } from './DevicesField.tsx';
import { COMBINED, KINDS, SPANS, spanOf } from './kinds.ts';
import type { Box } from './layout.ts';
import { PlanFields } from './PlanFields.tsx';

type Option = { value: string; label: string };

/** A tile as far as it is known, with the fields of every kind. */
export type Unfinished = Pick<Tile, 'id' | 'type' | 'title'> &
  Box & {
    devices?: Devices;
    property?: string;
    combine?: keyof typeof COMBINED;
    min?: number;
    max?: number;
    hours?: number;
    command?: string;
    plans?: Plan[];
  };

/** A choice that was made before stays on offer, even if nothing has it any more. */
function including(options: Option[], value: string | undefined, label = value): Option[] {
  return !value || options.some((option) => option.value === value)
    ? options
    : [...options, { value, label: label ?? value }];
}

function tileFrom(given: Unfinished, fields: Fields, devices: Devices | undefined, plans: Plan[]): Tile {
  const { id, type, x, y, width, height } = given;
  const frame = { id, title: fields.optional('title'), x, y, width, height };
  const property = fields.raw('property');
  const figure = {
    ...frame,
    devices,
    property,
    combine: fields.choice('combine', ['mean', 'min', 'max', 'sum']),
  };
  const [min, max] = ['min', 'max'].map((name) => (fields.optional(name) ? fields.number(name) : undefined));
  if (type === 'value') return { type, ...figure };
  if (type === 'gauge') {
    if ((min ?? -Infinity) >= (max ?? Infinity))
      throw new FieldError('max', 'It must end above where it starts.');
    return { type, ...figure, min, max };
  }
  if (type === 'chart') return { type, ...frame, devices, property, hours: fields.number('hours') };
  if (type === 'grid') return { type, ...frame, devices, property: property || undefined };
  if (type === 'plan') return { type, ...frame, property: property || undefined, plans };
  if (type === 'control') return { type, ...frame, devices, command: fields.raw('command') };
  return { type, ...frame, devices };
}

/** What the tile shows of its devices. */
function SubjectFields({
  tile,
  type,
  thingIds,
}: {
  tile: Unfinished;
  type: string;
  thingIds: string[];
}): ReactNode {
  const query = { type, thingId: thingIds.length === 1 ? thingIds[0] : undefined };
  const { properties = [], commands = [] } = useGet('/api/fleet/known', { query, keepLast: true }).data ?? {};
  const [chosen, choose] = useState(tile.property ?? tile.command ?? '');
  const select = (name: string, none: string, options: Option[], required = true): ReactNode => (
    <NativeSelect
      name={name}
      label={humanize(name)}
      required={required}
      data={[{ value: '', label: none }, ...including(options, chosen)]}
      value={chosen}
      onChange={({ target }) => choose(target.value)}
    />
  );
  if (tile.type === 'map' || tile.type === 'alerts') return null;
  if (tile.type === 'control')
    return select(
      'command',
      'Choose one',
      commands.map(({ command, label }) => ({ value: command, label: label ?? humanize(command) })),
    );
  const numbersOnly = tile.type === 'gauge' || tile.type === 'chart';
  const options = withLabels(properties)
    .filter((known) => known.type !== 'string' || !numbersOnly)
    .map(({ feature, property, label, unit }) => ({
      value: `${feature}/${property}`,
      label: unit ? `${label} (${unit})` : label,
    }));
  const isOptional = tile.type === 'grid' || tile.type === 'plan';
  return select('property', isOptional ? 'The first of each device' : 'Choose one', options, !isOptional);
}

function LookFields({ tile }: { tile: Unfinished }): ReactNode {
  if (tile.type === 'chart') {
    const { hours = 24 } = tile;
    const spans = [...SPANS].map(([value, label]) => ({ value: String(value), label }));
    return (
      <NativeSelect
        name="hours"
        label="Time"
        data={including(spans, String(hours), spanOf(hours))}
        defaultValue={hours}
      />
    );
  }
  if (tile.type !== 'value' && tile.type !== 'gauge') return null;
  const bound = { type: 'number', step: 'any', placeholder: 'As declared' };
  return (
    <SimpleGrid cols={tile.type === 'gauge' ? 3 : 1}>
      <NativeSelect
        name="combine"
        label="Of several"
        data={Object.entries(COMBINED).map(([value, label]) => ({ value, label }))}
        defaultValue={tile.combine}
      />
      {tile.type === 'gauge' && (
        <>
          <TextInput name="min" label="From" defaultValue={tile.min} {...bound} />
          <TextInput name="max" label="To" defaultValue={tile.max} {...bound} />
        </>
      )}
    </SimpleGrid>
  );
}

interface TileDialogProps {
  tile: Unfinished;
  isNew: boolean;
  site: ShownBoard['site'];
  onDone: (tile: Tile) => void;
  onClose: () => void;
}

export function TileDialog({ tile, isNew, site, onDone, onClose }: TileDialogProps): ReactNode {
  const [type, setType] = useState(tile.devices?.type ?? '');
  const [thingIds, setThingIds] = useState(tile.devices?.thingIds ?? []);
  const [plans, setPlans] = useState(tile.plans ?? []);
  const types = including(
    useTypes().map(({ id, name }) => ({ value: id, label: name })),
    type,
  );

  async function submit(fields: Fields): Promise<void> {
    const filter = fields.optional('filter');
    if (filter) {
      await send('GET', '/api/fleet/devices', { query: { filter, limit: 1 } }).catch(({ message }) => {
        throw new FieldError('filter', message);
      });
    }
    const devices = { type: type || undefined, filter, thingIds: thingIds.length > 0 ? thingIds : undefined };
    onDone(tileFrom(tile, fields, Object.values(devices).some(Boolean) ? devices : undefined, plans));
  }

  const title = `${isNew ? 'Add a tile' : 'Change the tile'}: ${KINDS[tile.type].label}`;
  return (
    <FormDialog
      opened
      title={title}
      submitLabel={isNew ? 'Add' : 'Change'}
      onSubmit={submit}
      onClose={onClose}
    >
      <SubjectFields tile={tile} type={type} thingIds={thingIds} />
      <LookFields tile={tile} />
      {tile.type === 'plan' ? (
        <PlanFields shownSiteId={site?.id} plans={plans} onChange={setPlans} />
      ) : (
        <>
          {types.length > 0 && (
            <NativeSelect
              label="Type of device"
              data={[{ value: '', label: 'Any type' }, ...types]}
              value={type}
              onChange={({ target }) => setType(target.value)}
            />
          )}
          <DevicesField
            label="Only these devices"
            description="Tick none for every device at the picked site."
            value={thingIds}
            onChange={setThingIds}
          />
          <TextInput
            name="filter"
            label="Filter"
            placeholder="eq(attributes/floor,2)"
            maxLength={4000}
            defaultValue={tile.devices?.filter}
          />
        </>
      )}
      <TextInput
        name="title"
        label="Title"
        placeholder="Named after what it shows"
        maxLength={120}
        defaultValue={tile.title}
      />
    </FormDialog>
  );
}
