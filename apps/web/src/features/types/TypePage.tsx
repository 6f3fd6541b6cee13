import { Button, Group, TextInput } from '@mantine/core';
import type { DeviceType } from '@twinseal/server/api/types';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { send } from '../../lib/api.ts';
import { useRole } from '../../lib/session.ts';
import { AlsoGoes } from '../../ui/AlsoGoes.tsx';
import { FormButton } from '../../ui/FormDialog.tsx';
import { Note } from '../../ui/Note.tsx';
import { Page } from '../../ui/Page.tsx';
import { Commands } from './Commands.tsx';
import { save } from './edits.ts';
import { Properties } from './Properties.tsx';
import { SiteSettings } from './SiteSettings.tsx';

export function TypePage({ type }: { type: DeviceType }): ReactNode {
  const { id, name } = type;
  const [, navigate] = useLocation();
  const isAdmin = useRole('admin');
  const remove = async (): Promise<void> => {
    await send('DELETE', '/api/fleet/types/{id}', { path: { id } });
    navigate('/types');
  };
  const actions = (
    <Group gap="xs">
      <Button component={Link} href={`/fleet?type=${id}`} variant="default">
        Its devices
      </Button>
      {isAdmin && (
        <>
          <FormButton
            label="Rename"
            title={`Rename ${name}`}
            submitLabel="Save"
            onSubmit={(fields) => save(type, { name: fields.text('name') })}
          >
            <TextInput name="name" label="Name" defaultValue={name} maxLength={120} required data-autofocus />
          </FormButton>
          <FormButton label="Delete" title={`Delete ${name}`} submitLabel="Delete" danger onSubmit={remove}>
            Only a type that no device has can be deleted.
            <AlsoGoes items={[Object.keys(type.siteSettings).length > 0 && "The sites' settings for it"]} />
          </FormButton>
        </>
      )}
    </Group>
  );
  return (
    <Page title={name} lead={`The device type ${id}.`} actions={actions}>
      {type.isSpreading && (
        <Note tone="calm" title="Its settings are still being written to its devices' twins." />
      )}
      <Properties type={type} mayEdit={isAdmin} />
      <SiteSettings type={type} />
      <Commands type={type} mayEdit={isAdmin} />
    </Page>
  );
}
