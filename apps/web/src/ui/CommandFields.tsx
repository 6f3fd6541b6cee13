import { NativeSelect, Textarea } from '@mantine/core';
import type { NewCommand } from '@twinseal/server/api/commands';
import type { ReactNode } from 'react';
import { parseJson } from '../lib/exact-json.ts';
import { FieldError, type Fields } from '../lib/form.ts';
import { DAY, formatDuration, HOUR, MINUTE, SECOND } from '../lib/format.ts';
import { jsonProblem } from '../lib/json-text.ts';
import { useGet } from '../lib/query.ts';
import { SuggestField } from './SuggestField.tsx';

const TIMEOUTS = [30 * SECOND, 10 * MINUTE, HOUR, DAY];

export function CommandFields(): ReactNode {
  const known = useGet('/api/fleet/known').data?.commands ?? [];
  return (
    <>
      <SuggestField
        suggestions={known.map(({ command }) => command)}
        name="subject"
        label="Command"
        placeholder="led"
        maxLength={128}
        required
        data-autofocus
      />
      <Textarea
        name="payload"
        label="Payload"
        description="JSON, or empty."
        placeholder='{"on": true}'
        spellCheck={false}
      />
      <NativeSelect
        name="timeout"
        label="Expires after"
        description="It never runs later than this. Allow for a sleeping device."
        data={TIMEOUTS.map((timeout) => ({ value: String(timeout), label: formatDuration(timeout) }))}
      />
    </>
  );
}

export function commandOf(fields: Fields): NewCommand {
  const payload = fields.optional('payload') ?? 'null';
  const problem = jsonProblem(payload);
  if (problem) throw new FieldError('payload', problem);
  return {
    subject: fields.text('subject'),
    payload: parseJson(payload),
    timeoutMs: fields.number('timeout'),
  };
}
