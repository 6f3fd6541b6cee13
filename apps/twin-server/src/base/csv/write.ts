import { stringify } from 'csv-stringify/sync';
import type { Json } from '../json/json.ts';
import { stringifyJson } from '../json/text.ts';

/** The byte-order mark tells Excel that a file is UTF-8. */
export const BOM = '\uFEFF';

const FORMULA_START = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;

function cell(value: Json): string {
  if (value === null) return '';
  if (typeof value !== 'string') return stringifyJson(value);
  return FORMULA_START.test(value) ? `'${value}` : value;
}

/** A semicolon or a tab ends a cell in some locales, and would let a formula start the next. */
function defuseSeparators(text: string): string {
  // Each run is matched once: a lookahead from every separator would take quadratic time.
  return text.replace(/[;\t\n]["\s]*([=+\-@])?/g, (run, formula) =>
    formula ? run.replace(/[;\t\n]/g, "$&'") : run,
  );
}

/** CSV lines in which no text can run as a formula, while negative numbers stay numbers. */
export function spreadsheetRows(rows: readonly (readonly Json[])[]): string {
  const defused = rows.map((row) => row.map((value) => defuseSeparators(cell(value))));
  return stringify(defused, { record_delimiter: 'windows', quoted_match: /[;\t\r\n]/ });
}
