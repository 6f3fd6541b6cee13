import { Button, FileInput, SimpleGrid, TextInput } from '@mantine/core';
import type { Power, PowerLog } from '@twinseal/server/api/lab';
import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { request, withQuery } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { FormButton } from '../../ui/FormDialog.tsx';
import { Note } from '../../ui/Note.tsx';
import { amount } from './Figures.tsx';
import { LAB, POWER_PARAMETERS } from './report.ts';

type Assumptions = Partial<Record<keyof Power, string | number>>;

const LABELS: Record<keyof Power, string> = {
  volts: 'Supply, V',
  milliamps: 'Current while awake, mA',
  megahertz: 'Clock of emulated targets, MHz',
  batteryMilliampHours: 'Battery, mAh',
  intervalSeconds: 'Seconds between messages',
  awakeMilliseconds: 'Radio and other work, ms',
  sleepMicroamps: 'Current while asleep, µA',
};

function useAssume(): (assumptions: Assumptions) => void {
  const [, setParameters] = useSearchParams();
  return (assumptions) => {
    const next = new URLSearchParams(window.location.search);
    for (const name of POWER_PARAMETERS) {
      if (assumptions[name] === undefined) next.delete(name);
      else next.set(name, String(assumptions[name]));
    }
    setParameters(next, { replace: true });
  };
}

async function readLog(file: File): Promise<Assumptions> {
  const upload = { method: 'POST', body: file, headers: { 'content-type': 'text/csv' } };
  const { rows, ...means }: PowerLog = await (await request(`${LAB}/power-log`, upload)).json();
  return means;
}

async function assumptionsIn(fields: Fields): Promise<Assumptions> {
  const typed: Assumptions = Object.fromEntries(
    POWER_PARAMETERS.map((name) => [name, fields.optional(name)]),
  );
  const log = fields.file('log');
  const assumptions = { ...typed, ...(log && (await readLog(log))) };
  if (!assumptions.volts) throw new Error('Give the supply voltage.');
  if (!assumptions.milliamps) throw new Error("Give the current while awake, or a power meter's log.");
  // A number that the server refuses should show here, where it can be mended.
  await request(withQuery(`${LAB}/reports/project`, assumptions));
  return assumptions;
}

export function Energy({ power }: { power: Power | undefined }): ReactNode {
  const assume = useAssume();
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
    </FormButton>
  );
}

export function EnergyAssumptions({ power }: { power: Power }): ReactNode {
  const assume = useAssume();
  const clear = (
    <Button size="xs" variant="default" onClick={() => assume({})}>
      Clear
    </Button>
  );
  return (
    <Note tone="calm" title="Energy and battery life are estimates." action={clear}>
      They assume {amount(power.volts)} V, {amount(power.milliamps)} mA awake and{' '}
      {amount(power.sleepMicroamps)} µA asleep, {amount(power.batteryMilliampHours)} mAh, and a message every{' '}
      {amount(power.intervalSeconds)} s with {amount(power.awakeMilliseconds)} ms of other work.
    </Note>
  );
}
