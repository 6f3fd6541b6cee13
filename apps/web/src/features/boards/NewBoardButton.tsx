import { Checkbox, TextInput } from '@mantine/core';
import { OVERVIEW_ID } from '@twinseal/server/api/board-limits';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { send } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { useRole } from '../../lib/session.ts';
import { useChosenSite, useSiteHref } from '../../lib/sites.ts';
import { FormButton } from '../../ui/FormDialog.tsx';
import { audienceFrom, SharingField } from './SharingField.tsx';

/** Makes a board and opens its editor. With `copied`, it starts with that board's tiles. */
export function NewBoardButton({ copied, label }: { copied?: string; label: string }): ReactNode {
  const [, navigate] = useLocation();
  const chosen = useChosenSite();
  const href = useSiteHref();

  async function create(fields: Fields): Promise<void> {
    const audience = audienceFrom(fields.text('sharing'));
    const id = copied ?? (fields.checked('filled') ? OVERVIEW_ID : undefined);
    const query = { site: audience.siteId ?? chosen };
    const { tiles = [] } = id ? await send('GET', '/api/fleet/boards/{id}', { path: { id }, query }) : {};
    const board = await send('POST', '/api/fleet/boards', {
      body: { name: fields.text('name'), ...audience, tiles },
    });
    const address = `/boards/${board.id}?edit=1`;
    navigate(audience.siteId ? address : href(address));
  }

  if (!useRole('operator')) return null;
  return (
    <FormButton
      label={label}
      title={copied ? 'Copy this board' : 'Add a board'}
      submitLabel={copied ? 'Copy' : 'Add'}
      button={copied ? undefined : { variant: 'filled' }}
      onSubmit={create}
    >
      <TextInput name="name" label="Name" required maxLength={120} data-autofocus />
      <SharingField description="Each sees only the devices that they may see anyway. Operators among them can edit it." />
      {!copied && <Checkbox name="filled" label="Start with the tiles of the site overview" defaultChecked />}
    </FormButton>
  );
}
