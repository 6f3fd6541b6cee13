import { Button, NativeSelect, PasswordInput, SimpleGrid, Textarea, TextInput } from '@mantine/core';
import type { ImportedLegacyDevice, NewLegacyDevice } from '@twinseal/server/api/legacy';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { send } from '../../lib/api.ts';
import { deviceHref } from '../../lib/device.ts';
import { FieldError, type Fields } from '../../lib/form.ts';
import { useAction } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { Copyable } from '../../ui/Copyable.tsx';
import { Facts } from '../../ui/Facts.tsx';
import { Form } from '../../ui/Form.tsx';
import { Columns } from '../../ui/Page.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { ShownOnce } from '../../ui/ShownOnce.tsx';
import { LegacyWarnings, VARIANT_NAMES } from './Legacy.tsx';

const HEX_16 = {
  pattern: '[0-9A-Fa-f]{32}',
  title: 'Give 32 hex digits: 0 to 9 and a to f.',
  autoComplete: 'off',
  spellCheck: false,
};

function mappingOf(lines: string[]): Record<string, string> {
  return Object.fromEntries(
    lines.map((line) => {
      const [field, place] = line.split(/\s*=\s*/);
      if (!field || !place) throw new FieldError('mapping', `Write "${line}" as field = feature/property.`);
      return [field, place];
    }),
  );
}

async function importDevice(fields: Fields): Promise<ImportedLegacyDevice> {
  const device: NewLegacyDevice = {
    thingId: fields.text('thingId'),
    key: fields.text('key'),
    variant: fields.choice('variant', ['ascon-128', 'ascon-128a']),
    fixedNonce: fields.optional('fixedNonce'),
    feature: fields.optional('feature'),
    mapping: mappingOf(fields.lines('mapping')),
    topic: fields.optional('topic'),
    commandTopic: fields.optional('commandTopic'),
  };
  return send('POST', '/api/fleet/legacy-devices', { body: device });
}

function Imported({ device }: { device: ImportedLegacyDevice }): ReactNode {
  const { thingId, topic, login } = device;
  return (
    <Panel title={`${thingId} is imported`}>
      <Facts
        facts={{
          'Publish on': <code>{topic}</code>,
          Broker: login && <code>{login.url}</code>,
          'User name': login && <code>{login.username}</code>,
        }}
      />
      {login && <ShownOnce name="its broker password" secret={login.password} />}
      <LegacyWarnings device={device} />
      <Button component={Link} href={deviceHref(thingId)} mr="auto">
        Open the device
      </Button>
    </Panel>
  );
}

export function LegacyForm(): ReactNode {
  const action = useAction(importDevice);
  const isAdmin = useRole('admin');
  if (action.data) return <Imported device={action.data} />;
  const about = (
    <Panel title="For firmware that you cannot change">
      <p>
        A legacy device seals with Ascon v1.2, the version before the standard, and publishes this on a shared
        topic:
      </p>
      <Copyable label="the example" text={'{"payload":"<hex>","tid":"ut-sensors:esp01"}'} />
      <p>
        It gets a twin and history, but no sessions, no delivery guarantee and no key rotation. Flash
        Twinseal's firmware when you can.
      </p>
    </Panel>
  );
  const submit = (
    <Button type="submit" loading={action.isPending} mr="auto">
      Import the device
    </Button>
  );
  return (
    <Columns aside={about}>
      <Panel title="The device">
        <Form onSubmit={action.mutate} error={action.error} footer={submit}>
          <SimpleGrid cols={{ base: 1, sm: 2 }}>
            <TextInput
              name="thingId"
              label="Thing ID"
              description="The tid that it sends."
              placeholder="ut-sensors:esp01"
              required
            />
            <NativeSelect
              name="variant"
              label="Cipher"
              description="As in its firmware."
              data={Object.entries(VARIANT_NAMES).map(([value, label]) => ({ value, label }))}
            />
            <PasswordInput
              name="key"
              label="Key"
              description="32 hex digits."
              {...HEX_16}
              autoComplete="new-password"
              required
            />
            <TextInput
              name="fixedNonce"
              label="Fixed nonce"
              description="Empty if each message has its own."
              {...HEX_16}
            />
            {isAdmin && <TextInput name="topic" label="Topic it publishes on" placeholder="The default" />}
            {isAdmin && (
              <TextInput name="commandTopic" label="Topic it listens on" placeholder="The default" />
            )}
          </SimpleGrid>
          <TextInput
            name="feature"
            label="Feature"
            description="Where the fields of its messages go."
            placeholder="sensor"
          />
          <Textarea
            name="mapping"
            label="Fields that go elsewhere"
            description="One a line."
            placeholder="t = climate/temperature"
            spellCheck={false}
          />
        </Form>
      </Panel>
    </Columns>
  );
}
