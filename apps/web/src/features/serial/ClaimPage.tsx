import { Button, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { send } from '../../lib/api.ts';
import { deviceHref } from '../../lib/device.ts';
import type { Fields } from '../../lib/form.ts';
import { useAction } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { Form } from '../../ui/Form.tsx';
import { Note } from '../../ui/Note.tsx';
import { Columns, Page } from '../../ui/Page.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { SiteField } from '../../ui/SiteSelect.tsx';
import { TypeField } from '../../ui/TypeSelect.tsx';
import { WifiSteps } from './WifiSteps.tsx';

function ClaimForm(): ReactNode {
  const [, navigate] = useLocation();
  const claim = useAction(async (fields: Fields) => {
    const name = fields.optional('name');
    const body = {
      code: fields.text('code'),
      thingId: fields.text('thingId'),
      siteId: fields.optional('siteId'),
      typeId: fields.optional('typeId'),
      attributes: name ? { name } : undefined,
    };
    const { thingId } = await send('POST', '/api/fleet/labels/claim', { body });
    navigate(deviceHref(thingId), { replace: true });
  });
  const submit = (
    <Button type="submit" loading={claim.isPending} mr="auto">
      Claim
    </Button>
  );
  return (
    <Form onSubmit={claim.mutate} error={claim.error} footer={submit}>
      <TextInput
        name="code"
        label="Code on its label"
        defaultValue={location.hash.slice(1)}
        autoComplete="off"
        autoCapitalize="characters"
        spellCheck={false}
        maxLength={64}
        required
      />
      <TextInput
        name="thingId"
        label="Thing ID"
        description="A namespace, a colon and a name. It cannot be changed later."
        placeholder="greenhouse:north"
        autoCapitalize="none"
        spellCheck={false}
        maxLength={256}
        required
      />
      <TextInput name="name" label="Display name" placeholder="North greenhouse" maxLength={200} />
      <SiteField />
      <TypeField />
    </Form>
  );
}

export default function ClaimPage(): ReactNode {
  return (
    <Page title="Claim a board" lead="Give a labelled board its twin.">
      {useRole('operator') ? (
        <Columns aside={<WifiSteps />}>
          <Panel title="The board">
            <ClaimForm />
          </Panel>
        </Columns>
      ) : (
        <Note tone="calm" title="Only an operator can claim a board. Ask one to scan its label." />
      )}
    </Page>
  );
}
