import { ApiError } from '../../../base/errors.ts';
import { checkThingId } from '../../../base/ids/ids.ts';
import { isObject, type Json } from '../../../base/json/json.ts';
import { quote } from '../../../base/json/keys.ts';
import { misconfigured } from '../definition/refusal.ts';
import { Template } from '../placeholders/template.ts';
import { type Context, OF_MESSAGE } from '../placeholders/values.ts';
import type { Engine } from './mapper.ts';

/** These are for the command that creates the thing to resolve. */
const LEFT_ALONE = /^\{\{ *(?:request:subjectId|ref:things\/.+) *\}\}$/;

type Filler = (context: Context) => Json;

/** Ditto's mapper that creates a thing from a template, unless it exists. */
export const implicitThingCreation: Engine = (options) => {
  const template = options.object('thing');
  if (template?.text('thingId') === undefined)
    throw misconfigured('ImplicitThingCreation needs the option "thing", with a "thingId".');
  const fill = compile(template.json);
  const headers = { 'if-none-match': '*', 'response-required': false };
  return {
    expectedStatus: 412,
    inbound(_message, context) {
      const value = fill(context);
      const thingId = checkThingId(String(isObject(value) && value.thingId));
      return [
        { topic: `${thingId.replace(':', '/')}/things/twin/commands/modify`, headers, path: '/', value },
      ];
    },
  };
};

function compile(json: Json): Filler {
  if (isObject(json)) {
    const fields = Object.entries(json).map(([key, value]) => [compile(key), compile(value)] as const);
    return (context) => Object.fromEntries(fields.map(([key, value]) => [key(context), value(context)]));
  }
  if (typeof json !== 'string' || LEFT_ALONE.test(json)) return () => json;
  const template = new Template(json, OF_MESSAGE);
  return (context) => {
    const text = template.resolve(context);
    if (text !== undefined) return text;
    throw new ApiError(
      400,
      'connectivity:message.mapping.failed',
      `The message gives no value for ${quote(json)}.`,
    );
  };
}
