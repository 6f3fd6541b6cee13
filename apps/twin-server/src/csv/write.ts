import { stringify } from 'csv-stringify/sync';
import type { Json } from '../json/json.ts';
import { stringifyJson } from '../json/text.ts';

const FORMULA_START = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;

function cell(value: Json): string {
  if (value === null) return '';
  if (typeof value !== 'string') return stringifyJson(value);
  return FORMULA_START.test(value) ? `'${value}` : value;
}

/** CSV lines in which no text can run as a formula, while negative numbers stay numbers. */
export function spreadsheetRows(rows: readonly (readonly Json[])[]): string {
  // A semicolon or a tab ends a cell in some locales, and would let a formula start the next.
  const defused = rows.map((row) =>
    row.map((value) => cell(value).replace(/([;\t\n])(?=["\s]*[=+\-@])/g, "$1'")),
  );
  return stringify(defused, { record_delimiter: 'windows', quoted_match: /[;\t\r\n]/ });
}
