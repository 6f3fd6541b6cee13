import { CsvError, parse } from 'csv-parse/sync';
import { decodeText, invalidCsv } from './decode.ts';

export interface TableRow {
  /** As a spreadsheet numbers it, counting the title, the header and blank rows. */
  readonly row: number;
  /** Trimmed, and never turned into numbers. A row may have more or fewer cells than the header. */
  readonly cells: readonly string[];
}

export interface Table {
  readonly encoding: string;
  readonly delimiter: string;
  readonly header: TableRow;
  /** Where the column that was asked for is. */
  readonly keyIndex: number;
  readonly rows: readonly TableRow[];
}

export interface TableShape {
  /** A column by which the header is recognised, whatever its case, spaces and punctuation. */
  readonly keyColumn: string;
  readonly maxRows: number;
}

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_SEARCH_ROWS = 50;
const MAX_ROW_CHARACTERS = 64 * 1024;
const LINE = /([^\r\n]*)(?:\r\n|\n|\r|$)/g;

/** Reads a CSV file as people save them: any common delimiter and encoding, a title, blank rows. */
export function readTable(bytes: Buffer, { keyColumn, maxRows }: TableShape): Table {
  const { text, encoding } = decodeText(bytes);
  if (text.trim() === '') throw invalidCsv('The file is empty.');
  const { delimiter, offset, row, keyIndex } = findHeader(text, keyColumn);
  const [header, ...rows] = parseRows(text.slice(offset), delimiter, row, maxRows);
  if (!header) throw invalidCsv('The file has no header.');
  // Files that were joined end to end repeat their header.
  const isHeader = ({ cells }: TableRow): boolean => isSameName(cells[keyIndex] ?? '', keyColumn);
  return { encoding, delimiter, header, keyIndex, rows: rows.filter((each) => !isHeader(each)) };
}

function isSameName(heading: string, name: string): boolean {
  const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  return letters(heading) === letters(name);
}

/** The first line that has the key column, under the delimiter that gives it the most columns. */
function findHeader(text: string, keyColumn: string) {
  let row = 0;
  for (const { 1: line = '', index: offset } of text.matchAll(LINE)) {
    if (++row > HEADER_SEARCH_ROWS) break;
    const [best] = DELIMITERS.map((delimiter) => {
      const cells = cellsOfLine(line, delimiter);
      return {
        delimiter,
        width: cells.length,
        keyIndex: cells.findIndex((cell) => isSameName(cell, keyColumn)),
      };
    })
      .filter(({ keyIndex }) => keyIndex >= 0)
      .sort((a, b) => b.width - a.width);
    if (best) return { ...best, offset, row };
  }
  throw invalidCsv(
    `None of the first ${HEADER_SEARCH_ROWS} rows is a header with a ${keyColumn} column.`,
    'Columns are separated by commas, semicolons, tabs or bars.',
  );
}

function cellsOfLine(line: string, delimiter: string): string[] {
  // A heading may hold a line break, so this line may end inside quotes: split it plainly then.
  const start = line.slice(0, MAX_ROW_CHARACTERS);
  try {
    return parse(start, { delimiter, relax_quotes: true })[0] ?? [];
  } catch {
    return start.split(delimiter);
  }
}

function parseRows(text: string, delimiter: string, headerRow: number, maxRows: number): TableRow[] {
  const rows: TableRow[] = [];
  let row = headerRow;
  const keep = (record: string[]): null => {
    const cells = record.map(tidy);
    if (cells.some((cell) => cell !== '')) rows.push({ row, cells });
    // Blank rows cost time too, and spreadsheets leave some at the end.
    if (rows.length > maxRows + 1 || ++row > 3 * maxRows + HEADER_SEARCH_ROWS) {
      throw invalidCsv(`The file has more than ${maxRows} rows.`, 'Split it into several files.');
    }
    return null;
  };
  try {
    parse(text, {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      relax_quotes: true,
      ltrim: delimiter !== '\t',
      max_record_size: MAX_ROW_CHARACTERS,
      on_record: keep,
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const fault = error.code === 'CSV_MAX_RECORD_SIZE' ? 'is over 64 KiB long, or has' : 'has';
    throw invalidCsv(`Row ${row} ${fault} a quotation mark that is never closed.`);
  }
  return rows;
}

function tidy(cell: string): string {
  const text = cell
    .replace(/^[\s\u200b]+/, '')
    .trimEnd()
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00a0', ' ')
    .normalize('NFC');
  // Spreadsheet users write ="007" to keep leading zeros.
  return /^="([^"]*)"$/.exec(text)?.[1] ?? text;
}
