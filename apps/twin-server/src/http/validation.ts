import type { FastifySchemaCompiler } from 'fastify';
import type { TSchema } from 'typebox';
import { Compile, type Validator } from 'typebox/compile';
import { Convert, Default } from 'typebox/value';
import { ApiError } from '../errors.ts';

const PART_NAMES: Record<string, string> = { querystring: 'query', params: 'path' };

function refusal(validator: Validator, value: unknown, httpPart: string): ApiError {
  const faults = [...validator.Errors(value)];
  // An unknown field is reported twice, and this is the report that names it.
  const fault = faults.find(({ keyword }) => keyword === 'additionalProperties') ?? faults[0];
  const part = PART_NAMES[httpPart] ?? httpPart;
  const place = fault?.instancePath ? `"${fault.instancePath.slice(1)}" in the ${part}` : `The ${part}`;
  let problem = fault?.message ?? 'is not valid';
  if (fault?.keyword === 'enum') problem = `must be one of ${fault.params.allowedValues.join(', ')}`;
  if (fault?.keyword === 'additionalProperties') {
    problem = `has an unknown field, "${fault.params.additionalProperties[0]}"`;
  }
  return new ApiError(400, 'request.invalid', `${place} ${problem}.`.slice(0, 500));
}

/** Compiles a route's schema at its first request, so that routes cost nothing at start. */
export const compileValidator: FastifySchemaCompiler<TSchema> = ({ schema, httpPart = 'body' }) => {
  let validator: Validator | undefined;
  return (given: unknown) => {
    validator ??= Compile(schema);
    const value =
      httpPart === 'body' ? (given ?? {}) : Convert(schema, Default(schema, { ...Object(given) }));
    return validator.Check(value) ? { value } : { error: refusal(validator, value, httpPart) };
  };
};
