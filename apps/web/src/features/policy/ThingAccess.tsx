import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { Columns } from '../../ui/Page.tsx';
import { AccessCheck } from './AccessCheck.tsx';
import { PolicyEditor } from './PolicyEditor.tsx';
import { Vendors } from './Vendors.tsx';

export default function ThingAccess({ device }: { device: DeviceDetail }): ReactNode {
  const { thingId, thing, may } = device;
  const check = <AccessCheck thingId={thingId} anyone={may.editPolicy} />;
  if (!may.editPolicy) return check;
  return (
    <Columns aside={check}>
      <Vendors device={device} />
      {thing.policyId && (
        <PolicyEditor policyId={thing.policyId} features={Object.keys(thing.features ?? {})} />
      )}
    </Columns>
  );
}
