import { Button, Group, Stack } from '@mantine/core';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import { type ReactNode, useState } from 'react';
import { urlOf } from '../../lib/api.ts';
import { useRevision } from '../../lib/document.ts';
import { useDraft } from '../../lib/draft.ts';
import { indentJson } from '../../lib/json-text.ts';
import { useAction } from '../../lib/query.ts';
import { DataTable } from '../../ui/DataTable.tsx';
import { JsonField, JsonView } from '../../ui/JsonView.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { ErrorNote, Note } from '../../ui/Note.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { PolicyRisks } from '../../ui/PolicyRisks.tsx';
import { DeleteTwin } from './DeleteTwin.tsx';
import type { Conflict } from './edits.ts';
import { policyRisks } from './policy-change.ts';
import { type Edit, saveEdit } from './save.ts';

interface EditorProps {
  thingId: string;
  edit: Edit;
  /** Undefined closes the editor. */
  onChange: (edit: Edit | undefined) => void;
}

function Editor({ thingId, edit, onChange }: EditorProps): ReactNode {
  const [risks, setRisks] = useState<string[]>([]);
  const save = useAction(async (shown: Conflict[]) => {
    const found = await policyRisks(thingId, edit);
    setRisks(found);
    if (found.join() !== risks.join()) return shown;
    const left = await saveEdit(thingId, edit, shown);
    if (left.length === 0) onChange(undefined);
    return left;
  });
  const conflicts = save.data ?? [];
  return (
    <Stack>
      <JsonField
        aria-label="Twin JSON"
        description="Not saved yet. Only what you change is written. A null removes its key."
        value={edit.edited}
        onChange={({ target }) => {
          onChange({ ...edit, edited: target.value });
          setRisks([]);
          if (conflicts.length > 0) save.reset();
        }}
        autoFocus
      />
      <ErrorNote error={save.error} />
      {risks.length > 0 && <PolicyRisks risks={risks} />}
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
          color={conflicts.length + risks.length > 0 ? 'red' : undefined}
          loading={save.isPending}
          onClick={() => save.mutate(conflicts)}
        >
          {conflicts.length > 0 ? 'Overwrite with mine' : risks.length > 0 ? 'Save anyway' : 'Save'}
        </Button>
        <Button variant="default" onClick={() => onChange(undefined)}>
          Discard
        </Button>
      </Group>
    </Stack>
  );
}

export default function Twin({ device }: { device: DeviceDetail }): ReactNode {
  const { thingId, may } = device;
  const [edit, setEdit] = useDraft<Edit>(`twin ${thingId}`);
  const twin = useRevision(
    urlOf('GET', '/api/2/things/{thingId}', { path: { thingId } }),
    edit ? undefined : 2000,
  );
  const base = twin.data?.text;
  const actions = !edit && base && (
    <>
      {may.edit && (
        <Button size="xs" variant="default" onClick={() => setEdit({ base, edited: indentJson(base) })}>
          Edit
        </Button>
      )}
      {may.delete && <DeleteTwin device={device} />}
    </>
  );
  return (
    <Panel title="Twin" hint={`Revision ${device.revision}, as the Ditto API gives it.`} actions={actions}>
      {edit ? (
        <Editor thingId={thingId} edit={edit} onChange={setEdit} />
      ) : (
        <Loaded query={twin}>{({ text }) => <JsonView text={text} label="Twin" />}</Loaded>
      )}
    </Panel>
  );
}
