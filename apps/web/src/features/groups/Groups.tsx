import { ActionIcon, Group as Row, SimpleGrid, Textarea, TextInput } from '@mantine/core';
import { IconTopologyStar3, IconX } from '@tabler/icons-react';
import type { Group, NewGroup } from '@twinseal/server/api/groups';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { count } from '../../lib/format.ts';
import { useAction, useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { SUITE_NAMES } from '../../lib/suites.ts';
import { Ago } from '../../ui/Ago.tsx';
import { DeviceLink } from '../../ui/DeviceLink.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { Facts } from '../../ui/Facts.tsx';
import { FormButton, rowButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { ErrorNote } from '../../ui/Note.tsx';
import { Panel, Sheet } from '../../ui/Panel.tsx';
import { ThingField } from '../../ui/ThingField.tsx';

const GROUPS = '/api/fleet/groups';
const MEMBER = '/api/fleet/groups/{name}/members/{thingId}';

export function CreateGroup(): ReactNode {
  function create(fields: Fields): Promise<Group> {
    const group: NewGroup = {
      name: fields.text('name'),
      members: fields.lines('members'),
      seedHours: fields.number('seedHours'),
    };
    return send('POST', GROUPS, { body: group });
  }
  return (
    <FormButton
      label="Create a group"
      title="Create a group"
      submitLabel="Create"
      button={{ variant: 'filled' }}
      onSubmit={create}
    >
      <TextInput
        name="name"
        label="Name"
        description="What the devices' code calls it: letters, digits and _ . -"
        placeholder="airfield"
        maxLength={32}
        required
        data-autofocus
      />
      <Textarea
        name="members"
        label="Members"
        description="Thing IDs, one a line."
        rows={4}
        spellCheck={false}
      />
      <TextInput
        name="seedHours"
        label="Hours that a seed lasts"
        description="Members go on without the server for at least half of this."
        type="number"
        min={1}
        max={2160}
        defaultValue={168}
        required
      />
    </FormButton>
  );
}

function GroupCard({ group }: { group: Group }): ReactNode {
  const { name, mayManage } = group;
  const remove = useAction((thingId: string) => send('DELETE', MEMBER, { path: { name, thingId } }));
  return (
    <Panel title={name} hint={count(group.memberCount, 'member')}>
      <Row gap={6} component="ul" m={0} p={0} aria-label={`Members of ${name}`}>
        {group.members.map((thingId) => (
          <Row key={thingId} component="li" gap={2} px={8} mih={30} bg="var(--sunken)" bdrs="md">
            <DeviceLink thingId={thingId} />
            {mayManage && (
              <ActionIcon
                size={24}
                variant="transparent"
                c="dimmed"
                aria-label={`Remove ${thingId}`}
                onClick={() => remove.mutate(thingId)}
              >
                <IconX size={14} />
              </ActionIcon>
            )}
          </Row>
        ))}
      </Row>
      <ErrorNote error={remove.error} />
      <Facts
        facts={{
          Seed: (
            <>
              number {group.epoch}, dealt <Ago time={group.dealtAt} />
            </>
          ),
          Expires: <Ago time={group.expiresAt} />,
          Cipher: SUITE_NAMES[group.suite],
          Topic: <code>{group.topic}</code>,
        }}
      />
      {mayManage && (
        <Row gap={6}>
          <FormButton
            label="Add a member"
            title={`Add a member to ${name}`}
            submitLabel="Add"
            button={{ size: 'xs' }}
            onSubmit={(fields) => send('PUT', MEMBER, { path: { name, thingId: fields.text('thingId') } })}
          >
            <ThingField
              label="Thing ID"
              description="Everyone gets a new seed, so it cannot read what was sent before."
              required
              data-autofocus
            />
          </FormButton>
          <FormButton
            label="Deal a new seed"
            title={`Deal a new seed to ${name}`}
            submitLabel="Deal"
            button={{ size: 'xs' }}
            onSubmit={() => send('POST', `${GROUPS}/{name}/deal`, { path: { name } })}
          >
            A member that is out of the server's reach cannot read the group until it is back.
          </FormButton>
          <FormButton
            {...rowButton('Delete', name)}
            danger
            onSubmit={() => send('DELETE', `${GROUPS}/{name}`, { path: { name } })}
          >
            Its members stop reading each other. Their own links are not affected.
          </FormButton>
        </Row>
      )}
    </Panel>
  );
}

/** Every group, or only those of one device. */
export function Groups({ thingId }: { thingId?: string }): ReactNode {
  const groups = useGet(GROUPS, { query: { thingId }, every: 10_000 });
  const seesAll = useRole('admin');
  const none = !thingId && (
    <Sheet>
      <Empty icon={IconTopologyStar3} title={seesAll ? 'No groups yet' : 'No groups that you may see'}>
        Put a weather station and its displays in a group: the station publishes once, and every display reads
        it.
      </Empty>
    </Sheet>
  );
  return (
    <Loaded query={groups}>
      {({ items }) =>
        items.length === 0 ? (
          none
        ) : (
          <SimpleGrid cols={{ base: 1, lg: 2 }}>
            {items.map((group) => (
              <GroupCard key={group.name} group={group} />
            ))}
          </SimpleGrid>
        )
      }
    </Loaded>
  );
}
