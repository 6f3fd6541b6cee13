import type { TSchema } from 'typebox';
import type { TLocalizedValidationError } from 'typebox/error';
import { ApiError } from '../errors.ts';

/** A request that its schema refuses. `description` says what the field takes, for a form to show beside it. */
export class FieldError extends ApiError {
  /** Its path in the request, such as `condition/limit`. */
  readonly field: string | undefined;

  constructor(message: string, field: string | undefined, description: string | undefined) {
    super(400, 'request.invalid', message, description);
    this.field = field;
  }

  override toJSON(): ReturnType<ApiError['toJSON']> & { field: string | undefined } {
    return { ...super.toJSON(), field: this.field };
  }
}

const TYPE_NAMES: Record<string, string> = {
  integer: 'a whole number',
  number: 'a number',
  string: 'text',
  boolean: 'true or false',
  array: 'a list',
  object: 'a JSON object',
};

function descriptionAt(schema: TSchema, schemaPath: string): string | undefined {
  const keys = schemaPath.split('/').slice(1);
  return keys.reduce((part, key) => Object(part[key]), Object(schema)).description;
}

/** What is allowed, in plain words. A schema with a pattern says that in its own description. */
export function ruleOf(fault: TLocalizedValidationError, schema: TSchema): string | undefined {
  switch (fault.keyword) {
    case 'pattern':
      return descriptionAt(schema, fault.schemaPath);
    case 'required':
      return 'Fill this in.';
    case 'minLength':
      return fault.params.limit === 1 ? 'Fill this in.' : `Use at least ${fault.params.limit} characters.`;
    case 'maxLength':
      return `Use at most ${fault.params.limit} characters.`;
    case 'minItems':
      return `Give at least ${fault.params.limit}.`;
    case 'maxItems':
      return `Give at most ${fault.params.limit}.`;
    case 'minimum':
      return `Use ${fault.params.limit} or more.`;
    case 'maximum':
      return `Use ${fault.params.limit} or less.`;
    case 'exclusiveMinimum':
      return `Use more than ${fault.params.limit}.`;
    case 'enum':
      return `Choose one of ${fault.params.allowedValues.join(', ')}.`;
    case 'type':
      return `Give ${TYPE_NAMES[String(fault.params.type)] ?? fault.params.type}.`;
    default:
      return undefined;
  }
}

export function fieldOf(fault: TLocalizedValidationError): string | undefined {
  const missing = fault.keyword === 'required' ? `/${fault.params.requiredProperties[0]}` : '';
  return (fault.instancePath + missing).slice(1, 500) || undefined;
}
