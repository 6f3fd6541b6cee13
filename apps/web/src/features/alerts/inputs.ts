import { jsonProblem } from '../../lib/json-text.ts';

type Scalar = boolean | number | string;

export const ANY_NUMBER = { type: 'number', step: 'any' };
export const SECONDS = { ...ANY_NUMBER, min: 1, max: 30 * 86_400 };
export const SCALAR_HINT = 'true, false, a number or text.';

/** Quotation marks keep "true" or "12" as text. */
export function scalarOf(text: string): Scalar {
  const parsed: unknown = jsonProblem(text) ? text : JSON.parse(text);
  return typeof parsed === 'boolean' || typeof parsed === 'number' || typeof parsed === 'string'
    ? parsed
    : text;
}

export function scalarText(value: Scalar | undefined): string {
  if (value === undefined) return '';
  return scalarOf(String(value)) === value ? String(value) : JSON.stringify(value);
}
