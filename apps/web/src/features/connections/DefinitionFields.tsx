import { Textarea } from '@mantine/core';
import type { Connection } from '@twinseal/server/api/connections';
import { type ReactNode, useState } from 'react';
import { stringifyJson } from '../../lib/exact-json.ts';
import { FieldError, type Fields } from '../../lib/form.ts';
import { indentJson, jsonProblem } from '../../lib/json-text.ts';
import { Notices } from './Notices.tsx';
import type { Definition } from './requests.ts';
import { TestButton } from './Trial.tsx';

const EXAMPLE = {
  name: 'Pumps',
  connectionType: 'mqtt',
  connectionStatus: 'open',
  uri: 'mqtts://user:password@broker.example.org:8883',
  targets: [
    {
      address: 'twins/{{ thing:id }}',
      topics: ['_/_/things/twin/events'],
      authorizationContext: ['role:viewer'],
      qos: 1,
    },
  ],
};

export function typedDefinition(fields: Fields): Definition {
  const problem = jsonProblem(fields.text('definition'));
  if (problem) throw new FieldError('definition', problem);
  return JSON.parse(fields.text('definition'));
}

/** A whole connection as JSON, in Ditto's shape. */
export function DefinitionFields({ connection }: { connection?: Connection }): ReactNode {
  const [text, setText] = useState(() => indentJson(stringifyJson(connection ?? EXAMPLE)));
  const { uri, targets, sources }: Partial<Connection> = jsonProblem(text) ? {} : Object(JSON.parse(text));
  return (
    <>
      <Textarea
        name="definition"
        label="Definition"
        description={
          connection ? 'Leave ***** as it is to keep a secret.' : "In the shape of Ditto's connections."
        }
        value={text}
        onChange={({ target }) => setText(target.value)}
        rows={16}
        spellCheck={false}
        styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)', fontSize: 12 } }}
        required
      />
      <Notices uri={String(uri)} sends={Boolean(targets?.length)} receives={Boolean(sources?.length)} />
      <TestButton key={text} read={typedDefinition} id={connection?.id} />
    </>
  );
}
