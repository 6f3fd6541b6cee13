import { Button, TextInput } from '@mantine/core';
import type { Registration } from '@twinseal/server/api/devices';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { send } from '../../lib/api.ts';
import { saveBundle } from '../../lib/bundle.ts';
import { deviceHref } from '../../lib/device.ts';
import type { Fields } from '../../lib/form.ts';
import { useAction } from '../../lib/query.ts';
import { SUITES } from '../../lib/suites.ts';
import { BrokerField } from '../../ui/BrokerField.tsx';
import { Form } from '../../ui/Form.tsx';
import { Columns } from '../../ui/Page.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { SiteField } from '../../ui/SiteSelect.tsx';
import { TypeField } from '../../ui/TypeSelect.tsx';
import { Steps } from './Steps.tsx';
import { SuiteField } from './SuiteField.tsx';

function registrationOf(fields: Fields): Registration {
  const name = fields.optional('name');
  return {
    thingId: fields.text('thingId'),
    siteId: fields.optional('siteId'),
    typeId: fields.optional('typeId'),
    attributes: name ? { name } : undefined,
    suite: fields.choice('suite', SUITES),
    brokerUrl: fields.changed('brokerUrl'),
  };
}

function WhatHappens(): ReactNode {
  return (
    <Panel title="What you get">
      <p>
        <b>A twin</b> that holds the device's latest state, with a policy that lets you and your team see it.
      </p>
      <p>
        <b>A key bundle</b>: one small file with the device's own key and its broker login. Keep it as you
        would a password.
      </p>
      <p>
        <b>No more set-up.</b> The device declares its sensors and commands, and its page draws itself.
      </p>
    </Panel>
  );
}

export function RegisterForm(): ReactNode {
  const [, navigate] = useLocation();
  const register = useAction(async (registration: Registration) => {
    saveBundle(registration.thingId, await send('POST', '/api/fleet/devices', { body: registration }));
    navigate(deviceHref(registration.thingId, 'connect'));
  });
  const submit = (
    <Button type="submit" loading={register.isPending} mr="auto">
      Register and download bundle
    </Button>
  );
  return (
    <>
      <Steps done={0} />
      <Columns aside={<WhatHappens />}>
        <Panel title="The device">
          <Form
            onSubmit={(fields) => register.mutate(registrationOf(fields))}
            error={register.error}
            footer={submit}
          >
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
            <BrokerField />
            <SuiteField />
          </Form>
        </Panel>
      </Columns>
    </>
  );
}
