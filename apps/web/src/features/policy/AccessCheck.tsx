import { Box, Button, Group } from '@mantine/core';
import { IconCheck, IconCircleHalf2, IconMinus } from '@tabler/icons-react';
import type { AccessReport, Extent } from '@twinseal/server/api/vendor';
import type { ReactNode } from 'react';
import { onFields } from '../../lib/form.ts';
import { formatTime } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { useMe } from '../../lib/session.ts';
import { useUrlState } from '../../lib/url-state.ts';
import { DataTable } from '../../ui/DataTable.tsx';
import { JsonView } from '../../ui/JsonView.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Note } from '../../ui/Note.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { type Look, Tag } from '../../ui/Tag.tsx';
import { UserField } from '../../ui/UserField.tsx';

const LOOKS: Record<Extent, Look> = {
  all: { label: 'Yes', tone: 'good', icon: IconCheck },
  some: { label: 'In part', tone: 'calm', icon: IconCircleHalf2 },
  none: { label: 'No', tone: 'quiet', icon: IconMinus },
};

const ROOTS = new Map([
  ['thing:/', 'The twin'],
  ['message:/', 'Commands'],
  ['policy:/', 'This policy'],
]);

function Part({ resource }: { resource: string }): ReactNode {
  const root = ROOTS.get(resource);
  if (root) return <b>{root}</b>;
  return (
    <Box pl="sm" title={resource}>
      {resource.replace(/^\w+:\//, '')}
    </Box>
  );
}

function Report({ report: { user, resources, view, until } }: { report: AccessReport }): ReactNode {
  return (
    <>
      {view === null && <Note tone="quiet" title={`${user} cannot see that this thing exists.`} />}
      {until !== undefined && (
        <Note tone="calm" title={`Some of this access ends on ${formatTime(until)}.`} />
      )}
      <DataTable
        label={`Access of ${user}`}
        rows={resources}
        rowKey={({ resource }) => resource}
        narrow
        columns={[
          { title: 'Part', cell: ({ resource }) => <Part resource={resource} /> },
          { title: 'Read', cell: ({ read }) => <Tag {...LOOKS[read]} /> },
          { title: 'Write', cell: ({ write }) => <Tag {...LOOKS[write]} /> },
        ]}
      />
      {view !== null && (
        <details>
          <summary>The twin as {user} sees it</summary>
          <JsonView text={JSON.stringify(view)} label={`The twin as ${user} sees it`} />
        </details>
      )}
    </>
  );
}

/** `anyone` lets the user ask about others too. */
export function AccessCheck({ thingId, anyone }: { thingId: string; anyone: boolean }): ReactNode {
  const me = useMe();
  const [user, setUser] = useUrlState('user');
  const report = useGet('/api/fleet/things/{thingId}/access', {
    path: { thingId },
    query: { user: anyone ? user : undefined },
  });
  return (
    <Panel
      title={`What can ${anyone ? 'this user' : 'you'} see and do here?`}
      hint="Answered by the same check that guards the API."
    >
      {anyone && (
        <form onSubmit={onFields((fields) => setUser(fields.text('user')))}>
          <Group gap="xs">
            <UserField aria-label="User to check" placeholder={me.name} defaultValue={user} flex={1} />
            <Button type="submit" variant="default">
              Check
            </Button>
          </Group>
        </form>
      )}
      <Loaded query={report}>{(answer) => <Report report={answer} />}</Loaded>
    </Panel>
  );
}
