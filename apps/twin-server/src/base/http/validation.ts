import type { FastifySchemaCompiler } from 'fastify';
import type { TObject, TSchema } from 'typebox';
import { Compile, type Validator } from 'typebox/compile';
import { FieldError, fieldOf, ruleOf } from './field-error.ts';

const PART_NAMES: Record<string, string> = { querystring: 'query', params: 'path' };

function refusal(validator: Validator, value: unknown, httpPart: string): FieldError {
  const faults = [...validator.Errors(value)];
  // An unknown field is reported twice, and this is the report that names it.
  const fault = faults.find(({ keyword }) => keyword === 'additionalProperties') ?? faults[0];
  const part = PART_NAMES[httpPart] ?? httpPart;
  const place = fault?.instancePath ? `"${fault.instancePath.slice(1)}" in the ${part}` : `The ${part}`;
  let problem = fault?.message ?? 'is not valid';
  if (fault?.keyword === 'pattern') problem = 'does not have the right form';
  if (fault?.keyword === 'enum') problem = `must be one of ${fault.params.allowedValues.join(', ')}`;
  if (fault?.keyword === 'additionalProperties') {
    problem = `has an unknown field, "${fault.params.additionalProperties[0]}"`;
  }
  const message = `${place} ${problem}.`.slice(0, 500);
  return new FieldError(message, fault && fieldOf(fault), fault && ruleOf(fault, validator.Type()));
}

/** What a piece of a URL may stand for, besides itself. */
function readingsOf(text: unknown): unknown[] {
  if (text === 'true' || text === 'false') return [text === 'true', [text]];
  return typeof text === 'string' && /^-?\d+(?:\.\d+)?$/.test(text) ? [Number(text), [text]] : [[text]];
}

/** Paths, queries and headers are all text: each field becomes what its schema takes it for. */
function compileConversion({ properties = {} }: Partial<TObject>): (given: unknown) => unknown {
  const fields = Object.entries(properties).map(([name, schema]) => ({
    name,
    validator: Compile(schema),
    fallback: 'default' in schema ? schema.default : undefined,
  }));
  return (given) => {
    const converted: Record<string, unknown> = { ...Object(given) };
    for (const { name, validator, fallback } of fields) {
      const text = converted[name] ?? fallback;
      if (text === undefined) continue;
      const readings = validator.Check(text) ? [text] : readingsOf(text);
      converted[name] = readings.find((reading) => validator.Check(reading)) ?? readings[0];
    }
    return converted;
  };
}

/** Compiles a route's schema at its first request, so that routes cost nothing at start. */
export const compileValidator: FastifySchemaCompiler<TSchema> = ({ schema, httpPart = 'body' }) => {
  let validator: Validator | undefined;
  let convert: ((given: unknown) => unknown) | undefined;
  return (given: unknown) => {
    validator ??= Compile(schema);
    convert ??= httpPart === 'body' ? (body) => body ?? {} : compileConversion(schema);
    const value = convert(given);
    return validator.Check(value) ? { value } : { error: refusal(validator, value, httpPart) };
  };
};
