import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { send } from '../../lib/api.ts';
import { useGet } from '../../lib/query.ts';
import { listNames } from '../../ui/AlsoGoes.tsx';
import { DeviceLosses } from '../../ui/DeviceLosses.tsx';
import { FormButton } from '../../ui/FormDialog.tsx';

function Consequences({ device }: { device: DeviceDetail }): ReactNode {
  const rules = useGet('/api/fleet/alert-rules').data?.items ?? [];
  const ownRules = rules.filter(({ thingId }) => thingId === device.thingId).map(({ name }) => name);
  const more = [
    'The history of all its readings',
    'Its command log and its alerts',
    device.key !== null && device.key.state !== 'revoked' && 'Its key: the device is cut off at once',
  ];
  return (
    <>
      The twin is deleted. This cannot be undone.
      <DeviceLosses device={device} more={more} />
      {ownRules.length > 0 && `These alert rules will have nothing to watch: ${listNames(ownRules)}.`}
    </>
  );
}

export function DeleteTwin({ device }: { device: DeviceDetail }): ReactNode {
  const { thingId } = device;
  const [, navigate] = useLocation();
  async function remove(): Promise<void> {
    await send('DELETE', '/api/2/things/{thingId}', { path: { thingId } });
    navigate('/fleet');
  }
  return (
    <FormButton
      label="Delete"
      title={`Delete ${thingId}`}
      submitLabel="Delete"
      danger
      button={{ size: 'xs' }}
      onSubmit={remove}
    >
      <Consequences device={device} />
    </FormButton>
  );
}
