import { expect, test } from 'vitest';
import { parseJson, stringifyJson } from '../../src/base/json/text.ts';
import { commandRecords } from '../../src/link/commands/record.ts';

const payload = Array.from({ length: 300 }, (_, at) => ({ a: at === 0 ? 2n ** 62n : at }));
const made = { id: '1', state: 'queued', payload };

test("a command's large payload and reply are held as text, and are stored and read as before", () => {
  const ending = { state: 'acknowledged', reply: payload };
  const ended = commandRecords.apply(commandRecords.apply(undefined, { made }), ending);
  const text = stringifyJson({ ...made, ...ending });
  expect(stringifyJson(ended)).toBe(text);
  for (const command of [ended, commandRecords.revive(parseJson(text))]) {
    for (const field of ['payload', 'reply']) {
      expect(command[field]).toEqual(payload);
      expect(command[field]).not.toBe(command[field]);
    }
  }
});
