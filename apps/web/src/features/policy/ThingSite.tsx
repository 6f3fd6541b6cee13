import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import { useSites } from '../../lib/sites.ts';
import { FormButton } from '../../ui/FormDialog.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { SiteField } from '../../ui/SiteSelect.tsx';

export function ThingSite({ device: { thingId, thing, site, may } }: { device: DeviceDetail }): ReactNode {
  const sites = useSites();
  if (sites.length === 0) return null;
  const present = sites.find(({ id }) => id === site?.id);
  const isShared = thing.policyId !== thingId;
  const move = !isShared && (may.editPolicy || present?.mayPlace) && (
    <FormButton
      label="Move"
      title={`Move ${thingId}`}
      submitLabel="Move"
      button={{ size: 'xs' }}
      onSubmit={(fields) =>
        send('PUT', '/api/fleet/devices/{thingId}/site', {
          path: { thingId },
          body: { siteId: fields.optional('siteId') ?? null },
        })
      }
    >
      <SiteField
        defaultValue={site?.id}
        description="Access moves with it, at once."
        required={!may.editPolicy}
      />
    </FormButton>
  );
  return (
    <Panel
      title="Site"
      hint={isShared && 'It uses a shared policy, so it cannot be moved by itself.'}
      actions={move}
    >
      <p>{site ? `${present?.path ?? site.name}. The members there can reach it.` : 'It is at no site.'}</p>
    </Panel>
  );
}
