import { Button, Group, Stack } from '@mantine/core';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { send, urlOf } from '../../lib/api.ts';
import { fetchRevision, isOutdated, useRevision, writeRevision } from '../../lib/document.ts';
import { indentJson, jsonProblem } from '../../lib/json-text.ts';
import { useAction } from '../../lib/query.ts';
import { DataTable } from '../../ui/DataTable.tsx';
import { FormButton } from '../../ui/FormDialog.tsx';
import { JsonField, JsonView } from '../../ui/JsonView.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { ErrorNote, Note } from '../../ui/Note.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { type Conflict, conflictsOf, parseTree, patchBetween, textOf } from './edits.ts';

const ATTEMPTS = 8;

/** Saves what changed between `base` and `edited`, unless there are conflicts beyond the `accepted` ones. */
async function saveEdits(
  url: string,
  base: string,
  edited: string,
  accepted: Conflict[],
): Promise<Conflict[]> {
  const problem = jsonProblem(edited);
  if (problem) throw new Error(problem);
  const [before, yours] = [parseTree(base), parseTree(edited)];
  const patch = patchBetween(before, yours);
  if (patch === undefined) return [];
  for (let attempt = 1; ; attempt += 1) {
    const { text, etag } = await fetchRevision(url);
    const conflicts = conflictsOf(before, yours, parseTree(text));
    if (conflicts.some((found) => !accepted.some((known) => known.path === found.path))) return conflicts;
    try {
      await writeRevision('PATCH', url, { text: textOf(patch), etag });
      return [];
    } catch (error) {
      if (!isOutdated(error) || attempt === ATTEMPTS) throw error;
    }
  }
}

function Editor({ url, base, onClose }: { url: string; base: string; onClose: () => void }): ReactNode {
  const [edited, setEdited] = useState(() => indentJson(base));
  const save = useAction((accepted: Conflict[]) => saveEdits(url, base, edited, accepted));
  const conflicts = save.data ?? [];
  return (
    <Stack>
      <JsonField
        aria-label="Twin JSON"
        description="Only what you change is written. A null removes its key."
        value={edited}
        onChange={({ target }) => setEdited(target.value)}
        autoFocus
      />
      <ErrorNote error={save.error} />
      {conflicts.length > 0 && (
        <>
          <Note tone="warn" title="Someone else changed the same values while you were editing.">
            Nothing has been saved.
          </Note>
          <DataTable
            label="Conflicts"
            rows={conflicts}
            rowKey={(conflict) => conflict.path}
            columns={[
              { title: 'Path', cell: (conflict) => <code>{conflict.path}</code> },
              { title: 'Now', cell: ({ theirs }) => <code>{theirs ?? 'removed'}</code> },
              { title: 'Yours', cell: ({ yours }) => <code>{yours ?? 'removed'}</code> },
            ]}
          />
        </>
      )}
      <Group gap="xs">
        <Button
          color={conflicts.length > 0 ? 'red' : undefined}
          loading={save.isPending}
          onClick={() => save.mutate(conflicts, { onSuccess: (left) => left.length === 0 && onClose() })}
        >
          {conflicts.length > 0 ? 'Overwrite with mine' : 'Save'}
        </Button>
        <Button variant="default" onClick={onClose}>
          Discard
        </Button>
      </Group>
    </Stack>
  );
}

export default function Twin({ device }: { device: DeviceDetail }): ReactNode {
  const path = { thingId: device.thingId };
  const url = urlOf('GET', '/api/2/things/{thingId}', { path });
  const [, navigate] = useLocation();
  const [base, setBase] = useState<string>();
  const twin = useRevision(url, base === undefined ? 2000 : undefined);

  async function remove(): Promise<void> {
    await send('DELETE', '/api/2/things/{thingId}', { path });
    navigate('/fleet');
  }

  const actions = device.may.edit && base === undefined && twin.data && (
    <>
      <Button size="xs" variant="default" onClick={() => setBase(twin.data.text)}>
        Edit
      </Button>
      <FormButton
        label="Delete"
        title={`Delete ${device.thingId}`}
        submitLabel="Delete"
        danger
        button={{ size: 'xs' }}
        onSubmit={remove}
      >
        The twin is deleted and its device is revoked. This cannot be undone.
      </FormButton>
    </>
  );
  return (
    <Panel title="Twin" hint={`Revision ${device.revision}, as the Ditto API gives it.`} actions={actions}>
      {base === undefined ? (
        <Loaded query={twin}>{({ text }) => <JsonView text={text} label="Twin" />}</Loaded>
      ) : (
        <Editor url={url} base={base} onClose={() => setBase(undefined)} />
      )}
    </Panel>
  );
}
