import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { useRole } from '../../lib/session.ts';
import { Note } from '../../ui/Note.tsx';
import { Columns } from '../../ui/Page.tsx';
import { AccessCheck } from './AccessCheck.tsx';
import { Recover } from './Lockouts.tsx';
import { PolicyEditor } from './PolicyEditor.tsx';
import { ThingSite } from './ThingSite.tsx';
import { Vendors } from './Vendors.tsx';

export default function ThingAccess({ device }: { device: DeviceDetail }): ReactNode {
  const { thingId, thing, may } = device;
  const check = <AccessCheck thingId={thingId} anyone={may.editPolicy} />;
  const isAdmin = useRole('admin');
  if (!may.editPolicy) {
    return (
      <>
        {isAdmin && (
          <Note
            tone="warn"
            title="This thing's policy does not let you change it."
            action={<Recover thingId={thingId} />}
          />
        )}
        <ThingSite device={device} />
        {check}
      </>
    );
  }
  return (
    <Columns aside={check}>
      <ThingSite device={device} />
      <Vendors device={device} />
      {thing.policyId && (
        <PolicyEditor
          thingId={thingId}
          policyId={thing.policyId}
          features={Object.keys(thing.features ?? {})}
        />
      )}
    </Columns>
  );
}
