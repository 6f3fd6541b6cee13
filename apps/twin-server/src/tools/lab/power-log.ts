import { decodeText, invalidCsv } from '../../base/csv/decode.ts';
import { readTable, type TableRow } from '../../base/csv/table.ts';
import { LIMITS } from './model/plan.ts';
import type { PowerLog } from './model/schemas.ts';
import { meanOf } from './model/statistics.ts';

const MAX_ROWS = 200_000;
const PREFIXES: Record<string, number> = { '': 1, m: 1e-3, u: 1e-6, µ: 1e-6, μ: 1e-6, n: 1e-9 };
const NUMBER = /^([+\-−]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?) ?(?:([mµμun]?)([av]))?$/i;
const MAYBE_GROUPED = /^[+\-−]?[1-9]\d{0,2},\d{3}(?!\d)/;
/** A spreadsheet's error in the first cell, such as #N/A or #DIV/0!, does not make its row a comment. */
const COMMENT = /^#(?!N\/A$|[A-Z/0]+[!?]$)/;
const SUMMARY = /^(total|sum|average|mean|min|max)\b/i;

/** Matches headings such as `Current(uA)`, `Main current [A]` and `voltage_mV`. */
function heading(quantity: string, symbol: string): RegExp {
  return new RegExp(
    `^(?:(?:main|avg|average)[\\s_])?${quantity}(?:[\\s_([/-]*([mµμun]?)(${symbol})[)\\]]?)?$`,
    'i',
  );
}
const CURRENT = heading('current', 'a');
const VOLTAGE = heading('voltage', 'v');

interface Samples {
  readonly header: TableRow;
  readonly rows: readonly TableRow[];
}

function currentHeading(text: string): string {
  const cells = text.slice(0, 65_536).split(/[,;\t|"\r\n]/);
  const found = cells.map((cell) => cell.replace(/\u200b/g, '').trim()).find((cell) => CURRENT.test(cell));
  if (found) return found;
  throw invalidCsv('The file has no column of current.', 'Head one with its unit, as in "Current (mA)".');
}

/** The mean of a column, in amperes or volts. */
function columnMean({ header, rows }: Samples, pattern: RegExp, symbol: string): number | undefined {
  const [index, another] = header.cells.flatMap((cell, at) => (pattern.test(cell) ? at : []));
  if (index === undefined) return undefined;
  const title = header.cells[index] ?? '';
  if (another !== undefined) throw invalidCsv(`Two columns are like "${title}".`, 'Keep only one.');
  const [, headingPrefix, headingSymbol] = pattern.exec(title) ?? [];
  const cells = rows
    .map(({ row, cells }) => ({ row, text: cells[index] ?? '' }))
    .filter(({ text }) => text !== '');
  const commaIsDecimal = cells.some(({ text }) => text.includes(',') && !MAYBE_GROUPED.test(text));

  const values = cells.map(({ row, text }) => {
    const refuse = (fault: string, remedy: string) =>
      invalidCsv(`Row ${row} has "${text.slice(0, 40)}" under "${title}", which ${fault}.`, remedy);
    const [, digits, prefix = headingPrefix ?? '', unit = headingSymbol] = NUMBER.exec(text) ?? [];
    if (!digits)
      throw refuse('is not a number', 'Use no thousands separators, and remove rows that are not samples.');
    if (unit?.toUpperCase() !== symbol)
      throw refuse(`has no unit of ${symbol}`, `Put one in the heading, such as (m${symbol}).`);
    if (digits.includes(commaIsDecimal ? '.' : ',')) {
      throw refuse(
        'could be read in two ways',
        'Use a decimal point throughout, and no thousands separators.',
      );
    }
    return Number(digits.replace(',', '.').replace('−', '-')) * (PREFIXES[prefix.toLowerCase()] ?? 1);
  });
  return values.length > 0 ? meanOf(values) : undefined;
}

async function readSamples(text: string): Promise<Samples> {
  const { header, slices } = await readTable(text, { keyColumn: currentHeading(text), maxRows: MAX_ROWS });
  const rows: TableRow[] = [];
  const measured = header.cells.flatMap((cell, at) => (CURRENT.test(cell) || VOLTAGE.test(cell) ? at : []));
  for await (const slice of slices()) {
    for (const { row, cells } of slice) {
      if (cells.some((cell) => SUMMARY.test(cell)) || COMMENT.test(cells[0] ?? '')) continue;
      if (cells.slice(header.cells.length).some(Boolean)) {
        throw invalidCsv(
          `Row ${row} has more cells than the header.`,
          'With decimal commas, separate columns by semicolons.',
        );
      }
      if (measured.some((at) => cells[at])) rows.push({ row, cells });
    }
  }
  return { header, rows };
}

/** The mean current, and voltage if it is there, of a power meter's log. Its rows are taken as evenly spaced. */
export async function readPowerLog(bytes: Buffer, encoding?: string): Promise<PowerLog> {
  const samples = await readSamples((await decodeText(bytes, encoding)).text);
  const amperes = columnMean(samples, CURRENT, 'A');
  if (amperes === undefined) throw invalidCsv('The file has no samples under its header.');
  const [milliamps, volts] = [amperes * 1000, columnMean(samples, VOLTAGE, 'V')];
  for (const [mean, limit, unit] of [
    [milliamps, LIMITS.milliamps, 'mA'],
    [volts ?? 1, LIMITS.volts, 'V'],
  ] as const) {
    if (mean > 0 && mean <= limit) continue;
    throw invalidCsv(
      `The mean is ${mean} ${unit}, and must be above 0 and at most ${limit}.`,
      'Check the unit in the heading, and the polarity.',
    );
  }
  const tidy = (value: number): number => Number(value.toPrecision(9));
  return { milliamps: tidy(milliamps), volts: volts && tidy(volts), rows: samples.rows.length };
}
