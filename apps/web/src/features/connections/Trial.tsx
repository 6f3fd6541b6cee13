import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { Fields } from '../../lib/form.ts';
import { useAction } from '../../lib/query.ts';
import { ErrorNote, Note } from '../../ui/Note.tsx';
import { type Definition, tryConnection } from './requests.ts';

export function TrialResult({ trial }: { trial: { isSuccess: boolean; error: Error | null } }): ReactNode {
  if (!trial.isSuccess) return <ErrorNote error={trial.error} />;
  return (
    <Note tone="good" title="The test succeeded">
      The server connected, and nothing was refused. It sent no values.
    </Note>
  );
}

/** Tries what the form around it holds, and saves nothing. */
export function TestButton({ read, id }: { read: (fields: Fields) => Definition; id?: string }): ReactNode {
  const trial = useAction(async (fields: Fields) => tryConnection(read(fields), id));
  return (
    <>
      <Group>
        <Button
          variant="default"
          loading={trial.isPending}
          onClick={({ currentTarget: { form } }) => form?.reportValidity() && trial.mutate(new Fields(form))}
        >
          Test
        </Button>
      </Group>
      <TrialResult trial={trial} />
    </>
  );
}
