import { Button, FileInput, SimpleGrid, TextInput } from '@mantine/core';
import type { Power, PowerLog } from '@twinseal/server/api/lab';
import type { ReactNode } from 'react';
import { request, send, urlOf } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { formatMeasure } from '../../lib/format.ts';
import { useUrlChange } from '../../lib/url-state.ts';
import { FormButton } from '../../ui/FormDialog.tsx';
import { Note } from '../../ui/Note.tsx';
import { LAB, numbersOf, POWER_PARAMETERS, REPORT } from './report.ts';

type Assumptions = Partial<Record<keyof Power, number>>;

import { EncodingField } from '../../ui/EncodingField.tsx';

const LABELS: Record<keyof Power, string> = {
  volts: 'Supply, V',
  milliamps: 'Current while awake, mA',
  megahertz: 'Clock of emulated targets, MHz',
  batteryMilliampHours: 'Battery, mAh',
  intervalSeconds: 'Seconds between messages',
  awakeMilliseconds: 'Radio and other work, ms',
  sleepMicroamps: 'Current while asleep, µA',
};

const NO_ASSUMPTIONS: Assumptions = Object.fromEntries(POWER_PARAMETERS.map((name) => [name, undefined]));

async function readLog(file: File, encoding: string | undefined): Promise<Assumptions> {
  const upload = { method: 'POST', body: file, headers: { 'content-type': 'text/csv' } };
  const { rows, ...means }: PowerLog = await (
    await request(urlOf('POST', `${LAB}/power-log`, { query: { encoding } }), upload)
  ).json();
  return means;
}

async function assumptionsIn(fields: Fields): Promise<Assumptions> {
  const typed: Assumptions = numbersOf((name) => fields.optional(name));
  const log = fields.file('log');
  const assumptions = { ...typed, ...(log && (await readLog(log, fields.optional('encoding')))) };
  if (!assumptions.volts) throw new Error('Give the supply voltage.');
  if (!assumptions.milliamps) throw new Error("Give the current while awake, or a power meter's log.");
  // A number that the server refuses should show here, where it can be mended.
  await send('GET', REPORT, { path: { source: 'project' }, query: assumptions });
  return assumptions;
}

export function Energy({ power }: { power: Power | undefined }): ReactNode {
  const assume = useUrlChange();
  return (
    <FormButton
      label="Estimate energy"
      title="Estimate energy and battery life"
      submitLabel="Estimate"
      onSubmit={async (fields) => assume(await assumptionsIn(fields))}
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        {POWER_PARAMETERS.map((name) => (
          <TextInput
            key={name}
            name={name}
            label={LABELS[name]}
            type="number"
            min={0}
            step="any"
            defaultValue={power?.[name]}
            placeholder={name === 'volts' || name === 'milliamps' ? undefined : 'Optional'}
          />
        ))}
      </SimpleGrid>
      <FileInput
        name="log"
        label="A power meter's log"
        description='A CSV file with a column such as "Current (mA)". Its means replace the current, and the voltage if it has one.'
        placeholder="Choose a file"
        accept=".csv,.tsv,.txt,text/csv"
      />
      <EncodingField label="The log's encoding" />
    </FormButton>
  );
}

export function EnergyAssumptions({ power }: { power: Power }): ReactNode {
  const assume = useUrlChange();
  const clear = (
    <Button size="xs" variant="default" onClick={() => assume(NO_ASSUMPTIONS)}>
      Clear
    </Button>
  );
  return (
    <Note tone="calm" title="Energy and battery life are estimates." action={clear}>
      They assume {formatMeasure(power.volts)} V, {formatMeasure(power.milliamps)} mA awake and{' '}
      {formatMeasure(power.sleepMicroamps)} µA asleep, {formatMeasure(power.batteryMilliampHours)} mAh, and a
      message every {formatMeasure(power.intervalSeconds)} s with {formatMeasure(power.awakeMilliseconds)} ms
      of other work.
    </Note>
  );
}
