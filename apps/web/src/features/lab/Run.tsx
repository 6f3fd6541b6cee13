import { Button, Progress, TextInput } from '@mantine/core';
import type { LabRun, RunRequest } from '@twinseal/server/api/lab';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { send } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { useAction, useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { Choices } from '../../ui/Choices.tsx';
import { FormButton } from '../../ui/FormDialog.tsx';
import { ErrorNote, Note } from '../../ui/Note.tsx';
import { LAB, REPORT } from './report.ts';

function start(fields: Fields): Promise<unknown> {
  const sizes = fields
    .text('sizes')
    .split(/[\s,;]+/)
    .filter(Boolean);
  const wrong = sizes.find((size) => !/^\d+$/.test(size));
  if (wrong) throw new Error(`"${wrong}" is not a whole number of bytes.`);
  const targets = fields.all('targets') as NonNullable<RunRequest['targets']>;
  if (targets.length === 0) throw new Error('Choose at least one target.');
  return send('POST', `${LAB}/run`, {
    body: {
      sizes: sizes.map(Number),
      targets,
      longRunSeconds: fields.number('longRunSeconds'),
    },
  });
}

export function StartRun(): ReactNode {
  const [, navigate] = useLocation();
  const project = useGet(REPORT, { path: { source: 'project' } }).data;
  if (!project) return null;
  const labels = Object.fromEntries(
    project.targets.map(({ id, name }) => [id, id === 'host' ? "The server's computer" : name]),
  );
  return (
    <FormButton
      label="Run the lab"
      title="Run the lab"
      submitLabel="Run"
      button={{ variant: 'filled' }}
      // The old choices may not be in the new report.
      onSubmit={async (fields) => start(fields).then(() => navigate('/lab'))}
    >
      <TextInput
        name="sizes"
        label="Payload sizes in bytes"
        description="Up to eight, each from 1 to 4096."
        defaultValue={project.sizes.join(', ')}
        required
        data-autofocus
      />
      <Choices
        name="targets"
        legend="Targets"
        options={Object.keys(labels)}
        labels={labels}
        chosen={['host']}
      />
      <TextInput
        name="longRunSeconds"
        label="Seconds for each long run"
        description="It plots CPU and memory. 0 leaves it out."
        type="number"
        min={0}
        max={120}
        defaultValue={0}
      />
      <p style={{ margin: 0 }}>
        It keeps one of the server's cores busy, and replaces the last run. The chips are emulated. For a real
        board, use <code>twinseal lab --board</code>.
      </p>
    </FormButton>
  );
}

export function RunProgress({ run: { state, text, fraction } }: { run: LabRun }): ReactNode {
  const stop = useAction(() => send('DELETE', `${LAB}/run`));
  const mayStop = useRole('admin');
  if (state === 'failed') {
    return (
      <Note tone="bad" title="The last run failed.">
        {text}
      </Note>
    );
  }
  if (state !== 'running') return null;
  const button = (
    <Button size="xs" variant="default" onClick={() => stop.mutate()}>
      Stop
    </Button>
  );
  return (
    <Note tone="calm" title={text} action={mayStop && button}>
      <Progress value={100 * fraction} color="var(--accent)" mt={6} aria-label="Progress of the run" />
      <ErrorNote error={stop.error} />
    </Note>
  );
}
