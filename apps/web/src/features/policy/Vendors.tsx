import { Checkbox, NativeSelect, PasswordInput } from '@mantine/core';
import { IconTool } from '@tabler/icons-react';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { VendorRequest } from '@twinseal/server/api/vendor';
import { type ReactNode, useState } from 'react';
import { send } from '../../lib/api.ts';
import { serverNow } from '../../lib/clock.ts';
import type { Fields } from '../../lib/form.ts';
import { DAY, formatDuration, HOUR } from '../../lib/format.ts';
import { refresh, useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { Ago } from '../../ui/Ago.tsx';
import { Choices } from '../../ui/Choices.tsx';
import { DataTable } from '../../ui/DataTable.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { FormButton, rowButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Note } from '../../ui/Note.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { UserField } from '../../ui/UserField.tsx';

const USERS = '/api/fleet/users';
const VENDORS = '/api/fleet/things/{thingId}/vendors';
const PERIODS = [HOUR, 8 * HOUR, DAY, 7 * DAY, 30 * DAY];

/** An admin can make the vendor's account on the spot. */
function VendorAccount(): ReactNode {
  const [name, setName] = useState('');
  const users = useGet(USERS, { enabled: useRole('admin') }).data?.items;
  const known = users?.find((user) => user.name === name);
  return (
    <>
      <UserField
        label="User name of the vendor"
        onChange={({ target }) => setName(target.value.trim())}
        required
        data-autofocus
      />
      {known?.wholeFleet && (
        <Note tone="warn" title={`${name} already reaches the whole fleet.`}>
          This adds to that, and limits nothing.
        </Note>
      )}
      {known && !known.wholeFleet && known.role !== 'viewer' && (
        <Note tone="warn" title={`${name} is an ${known.role}, not a vendor.`}>
          They can register devices of their own, also after this access ends. Change that under Access.
        </Note>
      )}
      {users && name && !known && (
        <PasswordInput
          name="password"
          label="Password for this new user"
          description="They will see and change only what you share with them."
          autoComplete="new-password"
          required
        />
      )}
    </>
  );
}

function Grant({ thingId, features }: { thingId: string; features: string[] }): ReactNode {
  async function grant(fields: Fields): Promise<void> {
    const request: VendorRequest = {
      user: fields.text('user'),
      features: fields.all('features'),
      until: serverNow() + fields.number('period'),
      write: fields.checked('write'),
    };
    if (request.features.length === 0) throw new Error('Choose at least one feature.');
    if (fields.raw('password')) {
      await send('POST', USERS, {
        body: { name: request.user, password: fields.raw('password'), vendor: true },
      });
      await refresh(USERS);
    }
    await send('POST', VENDORS, { path: { thingId }, body: request });
  }
  return (
    <FormButton
      label="Give a vendor access"
      title="Give a vendor access"
      submitLabel="Give access"
      button={{ size: 'xs' }}
      onSubmit={grant}
    >
      <VendorAccount />
      <Choices name="features" legend="Features they may see" options={features} />
      <NativeSelect
        name="period"
        label="For how long"
        defaultValue={DAY}
        data={PERIODS.map((period) => ({ value: String(period), label: formatDuration(period) }))}
      />
      <Checkbox name="write" label="They may also change and command these features" />
    </FormButton>
  );
}

export function Vendors({ device }: { device: DeviceDetail }): ReactNode {
  const { thingId } = device;
  const features = Object.keys(device.thing.features ?? {});
  return (
    <Panel
      title="Vendor access"
      actions={features.length > 0 && <Grant thingId={thingId} features={features} />}
      flush
    >
      <Loaded query={useGet(VENDORS, { path: { thingId }, every: 30_000 })}>
        {({ items }) => (
          <DataTable
            label="Vendors"
            rows={items}
            rowKey={({ user }) => user}
            empty={
              <Empty icon={IconTool} title="No vendor has access">
                Once the twin has features, you can share some of them for a set time. The access ends by
                itself.
              </Empty>
            }
            columns={[
              { title: 'Vendor', cell: ({ user }) => <b>{user}</b> },
              {
                title: 'May',
                cell: (grant) => `${grant.write ? 'Read and change' : 'Read'} ${grant.features.join(', ')}`,
              },
              { title: 'Ends', cell: ({ until }) => <Ago time={until} /> },
              {
                title: '',
                cell: ({ user }) => (
                  <FormButton
                    {...rowButton('End', `access of ${user}`)}
                    danger
                    onSubmit={() => send('DELETE', `${VENDORS}/{user}`, { path: { thingId, user } })}
                  >
                    Their open streams end at once too.
                  </FormButton>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}
