import { NativeSelect, Textarea, TextInput } from '@mantine/core';
import type { SiteChange } from '@twinseal/server/api/sites';
import type { ReactNode } from 'react';
import type { Fields } from '../../lib/form.ts';
import { type PlacedSite, useSites } from '../../lib/sites.ts';
import { SuggestField } from '../../ui/SuggestField.tsx';

export function SiteFields({ site }: { site?: PlacedSite }): ReactNode {
  const parents = useSites().filter((other) => ![...other.above, other].some(({ id }) => id === site?.id));
  return (
    <>
      <TextInput
        name="name"
        label="Name"
        placeholder="Oslo cold store"
        defaultValue={site?.name}
        maxLength={120}
        required
      />
      {parents.length > 0 && (
        <NativeSelect
          name="parentId"
          label="Lies within"
          description="The members of that site reach this one too."
          defaultValue={site?.parentId ?? ''}
          data={[
            { value: '', label: 'No other site' },
            ...parents.map(({ id, path }) => ({ value: id, label: path })),
          ]}
        />
      )}
      <SuggestField
        name="timeZone"
        label="Time zone"
        description="Messages about its devices tell the time in it."
        defaultValue={site?.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone}
        suggestions={Intl.supportedValuesOf('timeZone')}
        required
      />
      <Textarea
        name="recipients"
        label="Mail recipients"
        description="One a line. They get the alert mails of this site and of those below it."
        defaultValue={site?.recipients?.join('\n')}
        spellCheck={false}
      />
    </>
  );
}

export function settingsOf(fields: Fields): Required<SiteChange> {
  return {
    name: fields.text('name'),
    parentId: fields.optional('parentId') ?? null,
    timeZone: fields.text('timeZone'),
    recipients: fields.lines('recipients'),
  };
}
