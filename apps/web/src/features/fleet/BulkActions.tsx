import { SimpleGrid, Text, TextInput } from '@mantine/core';
import type { BulkAction } from '@twinseal/server/api/jobs';
import type { Selection } from '@twinseal/server/api/selection';
import type { ReactNode } from 'react';
import { jsonBody, send, urlOf } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { count } from '../../lib/format.ts';
import { openJob, saveBundles } from '../../lib/jobs.ts';
import { parseTyped } from '../../lib/json-text.ts';
import { useGet } from '../../lib/query.ts';
import { useSites } from '../../lib/sites.ts';
import { AlsoGoes, listNames } from '../../ui/AlsoGoes.tsx';
import { BundlesNote } from '../../ui/BundlesNote.tsx';
import { CommandFields, commandOf } from '../../ui/CommandFields.tsx';
import { FormButton } from '../../ui/FormDialog.tsx';
import { KnownValueField, PropertyFields } from '../../ui/PropertyFields.tsx';
import { SiteField } from '../../ui/SiteSelect.tsx';
import { TypeField, useTypes } from '../../ui/TypeSelect.tsx';

const BUNDLES = urlOf('POST', '/api/fleet/bundles');

function desiredOf(fields: Fields): BulkAction {
  return {
    type: 'desired',
    feature: fields.text('feature'),
    property: fields.text('property'),
    value: parseTyped(fields.text('value')),
  };
}

function RevocationLosses({ select: { thingIds } }: { select: Selection }): ReactNode {
  const groups = (useGet('/api/fleet/groups').data?.items ?? [])
    .filter(({ members }) => members.some((member) => thingIds?.includes(member) ?? true))
    .map(({ name }) => name);
  const places = `${thingIds ? 'Their places' : 'Any place that they have'} in the groups ${listNames(groups)}`;
  return <AlsoGoes items={[groups.length > 0 && places, 'Commands that still wait for them']} />;
}

function SettingFields({ select }: { select: Selection }): ReactNode {
  return (
    <SimpleGrid cols={2} verticalSpacing="xs">
      <PropertyFields among={select} settings>
        {(known) => (
          <KnownValueField
            name="value"
            label="Value"
            known={known}
            hint="A number, true or false, JSON, or plain text."
          />
        )}
      </PropertyFields>
    </SimpleGrid>
  );
}

/** `select` matches `amount` devices. */
export function BulkActions({ select, amount }: { select: Selection; amount: number }): ReactNode {
  const devices = count(amount, 'device');
  const hasSites = useSites().some(({ mayPlace }) => mayPlace);
  const hasTypes = useTypes().length > 0;
  const scope = { select, all: !select.thingIds };
  const shared = (actionOf: (fields: Fields) => BulkAction) => ({
    button: { size: 'xs' },
    onSubmit: async (fields: Fields) =>
      openJob(await send('POST', '/api/fleet/jobs', { body: { ...scope, action: actionOf(fields) } })),
  });
  return (
    <>
      <FormButton
        label="Command"
        title={`Send a command to ${devices}`}
        submitLabel="Send"
        {...shared((fields) => ({ type: 'command', ...commandOf(fields) }))}
      >
        <CommandFields />
      </FormButton>
      <FormButton
        label="Desired value"
        title={`Set a desired value on ${devices}`}
        submitLabel="Set"
        {...shared(desiredOf)}
      >
        <SettingFields select={select} />
      </FormButton>
      {hasSites && (
        <FormButton
          label="Move to a site"
          title={`Move ${devices}`}
          submitLabel="Move"
          {...shared((fields) => ({ type: 'place', siteId: fields.optional('siteId') ?? null }))}
        >
          <SiteField
            description="Its members get access at once, and those of their present site lose it."
            data-autofocus
          />
        </FormButton>
      )}
      {hasTypes && (
        <FormButton
          label="Type"
          title={`Set the type of ${devices}`}
          submitLabel="Set"
          {...shared((fields) => ({ type: 'type', typeId: fields.optional('typeId') ?? null }))}
        >
          <TypeField data-autofocus />
        </FormButton>
      )}
      <FormButton
        label="Rotate keys"
        title={`Rotate the keys of ${devices}`}
        submitLabel="Rotate"
        {...shared(() => ({ type: 'rotate' }))}
      >
        <Text size="sm">
          Each device agrees on a new key when it is next in touch, and goes on reporting meanwhile. For a
          large fleet, rotate in stages from the Keys page.
        </Text>
      </FormButton>
      <FormButton
        label="Bundles"
        title={`Download the key bundles of ${devices}`}
        submitLabel="Download"
        button={{ size: 'xs' }}
        onSubmit={() => saveBundles(BUNDLES, jsonBody('POST', BUNDLES, scope))}
        result={(saved) => <BundlesNote {...saved} />}
      >
        You get those whose key holder you are. Whoever holds the archive can speak as these devices. Each
        download goes into the audit log.
      </FormButton>
      <FormButton
        label="Revoke"
        title={`Revoke ${devices}`}
        submitLabel="Revoke"
        danger
        {...shared(() => ({ type: 'revoke' }))}
      >
        <Text size="sm">
          They are cut off at once. Their twins and history stay. To come back, each needs a new bundle,
          loaded by hand.
        </Text>
        <RevocationLosses select={select} />
        {amount > 1 && (
          <TextInput
            label={`Type ${amount} to confirm`}
            pattern={String(amount)}
            title={`Type the number ${amount}.`}
            inputMode="numeric"
            autoComplete="off"
            required
            data-autofocus
          />
        )}
      </FormButton>
    </>
  );
}
