import { Group, TextInput } from '@mantine/core';
import { IconLicense } from '@tabler/icons-react';
import { type ReactNode, useEffect, useState } from 'react';
import { RequestError, urlOf } from '../../lib/api.ts';
import { isOutdated, type Revision, useRevision, writeRevision } from '../../lib/document.ts';
import type { Fields } from '../../lib/form.ts';
import { indentJson, jsonProblem } from '../../lib/json-text.ts';
import { refresh } from '../../lib/query.ts';
import { Empty } from '../../ui/Empty.tsx';
import { Feed, FeedItem } from '../../ui/Feed.tsx';
import { FormButton, rowButton } from '../../ui/FormDialog.tsx';
import { JsonField } from '../../ui/JsonView.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { EntryFields } from './EntryFields.tsx';
import { useLockoutCheck } from './lockout-check.tsx';
import { type Entry, entryOf, type Policy } from './policy.ts';

/** Holds the tag of the revision that a dialog opened on, whatever is fetched behind it. */
function OpenedOn({ url, revision }: { url: string; revision: Revision }): ReactNode {
  const [etag] = useState(revision.etag);
  // A rival's version is read only on closing: it may lack the entry whose dialog this is.
  useEffect(() => () => void refresh(url), [url]);
  return <input type="hidden" name="etag" value={etag} />;
}

function Rules({ entry }: { entry: Entry }): ReactNode {
  return Object.entries(entry.resources ?? {}).map(([resource, { grant, revoke }]) => (
    <Group key={resource} gap={6} mt={3} fz="xs">
      <code>{resource}</code>
      {grant.map((permission) => (
        <Tag key={permission} tone="good" label={permission.toLowerCase()} />
      ))}
      {revoke.map((permission) => (
        <Tag key={permission} tone="bad" label={`no ${permission.toLowerCase()}`} />
      ))}
    </Group>
  ));
}

function Editor({
  thingId,
  url,
  revision,
  features,
}: {
  thingId: string;
  url: string;
  revision: Revision;
  features: string[];
}): ReactNode {
  const policy: Policy = JSON.parse(revision.text);
  const entries = Object.entries(policy.entries ?? {});
  const { confirm, warning } = useLockoutCheck(thingId);

  async function save(fields: Fields, text: string): Promise<void> {
    const problem = jsonProblem(text);
    if (problem) throw new Error(problem);
    await confirm(fields, text);
    await writeRevision('PUT', url, { text, etag: fields.text('etag') }).catch((error: unknown) => {
      if (!isOutdated(error)) throw error;
      throw new RequestError(
        412,
        'Someone else changed this policy meanwhile.',
        'Nothing was saved. Close this dialog to see their version.',
      );
    });
  }

  function saveEntries(fields: Fields, changed: [string, Entry][]): Promise<void> {
    return save(fields, JSON.stringify({ ...policy, entries: Object.fromEntries(changed) }));
  }

  async function add(fields: Fields): Promise<void> {
    const label = fields.text('label');
    if (entries.some(([taken]) => taken === label)) throw new Error(`There is an entry ${label} already.`);
    await saveEntries(fields, [...entries, [label, entryOf(fields, {})]]);
  }

  const openedOn = <OpenedOn url={url} revision={revision} />;
  const actionsFor = (label: string, entry: Entry): ReactNode => (
    <Group gap={6}>
      <FormButton
        {...rowButton('Edit', label)}
        submitLabel="Save"
        onSubmit={(fields) => saveEntries(fields, [...entries, [label, entryOf(fields, entry)]])}
      >
        {openedOn}
        <EntryFields entry={entry} features={features} />
        {warning}
      </FormButton>
      <FormButton
        {...rowButton('Remove', label)}
        danger
        onSubmit={(fields) =>
          saveEntries(
            fields,
            entries.filter(([other]) => other !== label),
          )
        }
      >
        {openedOn}
        Its subjects lose what it gives them, on every thing with this policy.
        {warning}
      </FormButton>
    </Group>
  );

  return (
    <>
      {entries.length === 0 && (
        <Empty icon={IconLicense} title="No entries of its own">
          Add one, or see its imports in the JSON.
        </Empty>
      )}
      <Feed label="Policy entries">
        {entries.map(([label, entry]) => (
          <FeedItem
            key={label}
            icon={IconLicense}
            tone="quiet"
            title={label}
            meta={Object.keys(entry.subjects ?? {}).join(', ')}
            action={actionsFor(label, entry)}
          >
            <Rules entry={entry} />
          </FeedItem>
        ))}
      </Feed>
      <Group gap="xs" px="md" py="sm" bg="var(--sunken)">
        <FormButton
          label="Add an entry"
          title="Add an entry"
          submitLabel="Add"
          button={{ size: 'xs' }}
          onSubmit={add}
        >
          {openedOn}
          <TextInput name="label" label="Label" placeholder="maintenance" required data-autofocus />
          <EntryFields entry={{}} features={features} />
          {warning}
        </FormButton>
        <FormButton
          label="Edit as JSON"
          title="Edit the policy"
          submitLabel="Save"
          button={{ size: 'xs' }}
          onSubmit={(fields) => save(fields, fields.raw('policy'))}
        >
          {openedOn}
          <JsonField name="policy" aria-label="Policy JSON" defaultValue={indentJson(revision.text)} />
          {warning}
        </FormButton>
      </Group>
    </>
  );
}

export function PolicyEditor({
  thingId,
  policyId,
  features,
}: {
  thingId: string;
  policyId: string;
  features: string[];
}): ReactNode {
  const url = urlOf('GET', '/api/2/policies/{policyId}', { path: { policyId } });
  return (
    <Panel title="Policy" hint={policyId} flush>
      <Loaded query={useRevision(url)}>
        {(revision) => <Editor thingId={thingId} url={url} revision={revision} features={features} />}
      </Loaded>
    </Panel>
  );
}
