import { quote } from '../json/keys.ts';
import { invalidCsv } from './decode.ts';

const NUMBER = /^[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?$/i;
const MAYBE_THOUSANDS = /^[+-]?[1-9]\d{0,2}([.,])\d{3}$/;

/**
 * The number in a cell, with a decimal point or comma. 1,234 and 1.234 may also be thousands, so they
 * count only with the decimal mark that goes with the file's delimiter: a comma for semicolons.
 */
export function numberIn(cell: string, delimiter: string): number | undefined {
  const text = cell.replace('−', '-');
  const mark = MAYBE_THOUSANDS.exec(text)?.[1];
  if (!NUMBER.test(text) || (mark !== undefined && mark !== (delimiter === ';' ? ',' : '.')))
    return undefined;
  const value = Number(text.replace(',', '.'));
  const losesDigits = /^[+-]?\d+$/.test(text) && !Number.isSafeInteger(value);
  return Number.isFinite(value) && !losesDigits ? value : undefined;
}

export function requireNumber(cell: string, delimiter: string, column: string): number {
  const value = numberIn(cell, delimiter);
  if (value !== undefined) return value;
  let fault = NUMBER.test(cell) ? 'has too many digits for a number' : 'is not a number';
  if (MAYBE_THOUSANDS.test(cell)) fault = 'could be thousands or a fraction';
  throw invalidCsv(
    `The value ${quote(cell)} under ${quote(column)} ${fault}. Mend it, or keep the column as text.`,
  );
}
