import { NativeSelect, Text } from '@mantine/core';
import { IconSend } from '@tabler/icons-react';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { outcomeOf, sendCommand } from '../../lib/commands.ts';
import { stringifyJson } from '../../lib/exact-json.ts';
import { Ago } from '../../ui/Ago.tsx';
import { CommandFields, commandOf } from '../../ui/CommandFields.tsx';
import { COMMAND_LOOKS } from '../../ui/command-looks.ts';
import { DataTable } from '../../ui/DataTable.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { FormButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { useCommandLog } from './commands.ts';

export default function CommandLog({ device }: { device: DeviceDetail }): ReactNode {
  const log = useCommandLog(device.thingId);
  const { commandFeatures } = device.link;
  const compose = device.may.command && commandFeatures?.length !== 0 && (
    <FormButton
      label="Send a command"
      title="Send a command"
      submitLabel="Send"
      button={{ size: 'xs' }}
      onSubmit={async (fields) =>
        sendCommand(device, { ...commandOf(fields), feature: fields.optional('feature') })
      }
    >
      <CommandFields />
      {commandFeatures && (
        <NativeSelect
          name="feature"
          label="Feature"
          description="You may command these."
          data={commandFeatures}
        />
      )}
    </FormButton>
  );
  return (
    <Panel
      title="Command log"
      hint="Only the device's own sealed reply counts as acknowledged."
      actions={compose}
      flush
    >
      <Loaded query={log}>
        {({ items }) => (
          <DataTable
            label="Commands"
            rows={items}
            rowKey={({ id }) => id}
            empty={
              <Empty icon={IconSend} title="No commands yet">
                Commands from the controls or the API are listed here, with what became of each.
              </Empty>
            }
            columns={[
              { title: 'When', cell: ({ createdAt }) => <Ago time={createdAt} /> },
              {
                title: 'Command',
                cell: ({ subject, payload }) => (
                  <>
                    <b>{subject}</b> {payload !== null && <code>{stringifyJson(payload)}</code>}
                  </>
                ),
              },
              { title: 'By', cell: ({ by }) => by },
              {
                title: 'State',
                cell: (command) => (
                  <>
                    <Tag {...COMMAND_LOOKS[command.state]} />{' '}
                    <Text span size="xs" c="dimmed">
                      {outcomeOf(command)}
                    </Text>
                  </>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}
