import { Anchor } from '@mantine/core';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { send } from '../../lib/api.ts';
import { FormButton, rowButton } from '../../ui/FormDialog.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { TypeField, useTypes } from '../../ui/TypeSelect.tsx';

/** Shown once the installation has a type. */
export function DeviceType({ device: { thingId, type, may } }: { device: DeviceDetail }): ReactNode {
  if (useTypes().length === 0) return null;
  const change = may.delete && (
    <FormButton
      {...rowButton('Change', 'the type')}
      onSubmit={(fields) =>
        send('PUT', '/api/fleet/devices/{thingId}/type', {
          path: { thingId },
          body: { typeId: fields.optional('typeId') ?? null },
        })
      }
    >
      <TypeField defaultValue={type?.id} description="Its defaults replace those of the present type." />
    </FormButton>
  );
  return (
    <Panel title="Type" actions={change}>
      {type ? (
        <Anchor component={Link} href={`/types/${type.id}`}>
          <bdi>{type.name}</bdi>
        </Anchor>
      ) : (
        'It has none.'
      )}
    </Panel>
  );
}
