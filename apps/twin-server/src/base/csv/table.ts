import { setImmediate as nextTurn } from 'node:timers/promises';
import { CsvError, parse as createParser } from 'csv-parse';
import { parse } from 'csv-parse/sync';
import { invalidCsv } from './decode.ts';

export interface TableRow {
  /** As a spreadsheet numbers it, counting the title, the header and blank rows. */
  readonly row: number;
  /** Trimmed, and never turned into numbers. A row may have more or fewer cells than the header. */
  readonly cells: readonly string[];
}

export interface Table {
  readonly delimiter: string;
  readonly header: TableRow;
  /** Where the column that was asked for is. */
  readonly keyIndex: number;
  /** The rows below the header, a few at a time. Other work goes on between two slices. */
  slices(): AsyncIterable<TableRow[]>;
}

export interface TableShape {
  /** A column by which the header is recognised, whatever its case, spaces and punctuation. */
  readonly keyColumn: string;
  readonly maxRows: number;
}

interface HeaderPlace {
  readonly delimiter: string;
  readonly offset: number;
  readonly row: number;
  readonly keyIndex: number;
}

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_SEARCH_ROWS = 50;
const MAX_ROW_CHARACTERS = 64 * 1024;
/** About a millisecond of parsing. */
const SLICE_CHARACTERS = 2048;
const LINE = /([^\r\n]*)(?:\r\n|\n|\r|$)/g;
const NEEDS_TIDYING = /[^ -~]|^[ =]| $/;

/** Reads CSV as people save it: any common delimiter, a title, blank rows. */
export async function readTable(text: string, shape: TableShape): Promise<Table> {
  if (text.trim() === '') throw invalidCsv('The file is empty.');
  const place = await findHeader(text, shape.keyColumn);
  const { delimiter, keyIndex } = place;
  // Files that were joined end to end repeat their header.
  const isData = ({ cells }: TableRow): boolean => !isSameName(cells[keyIndex] ?? '', shape.keyColumn);
  async function* slices(): AsyncIterable<TableRow[]> {
    for await (const rows of parseRows(text, place, shape.maxRows))
      yield rows.filter((each) => each.row > place.row && isData(each));
  }
  for await (const [header] of parseRows(text, place, shape.maxRows)) {
    if (header) return { delimiter, header, keyIndex, slices };
  }
  throw invalidCsv('The file has no header.');
}

function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
}

function isSameName(heading: string, name: string): boolean {
  return heading !== '' && lettersOf(heading) === lettersOf(name);
}

/** The first line that has the key column, under the delimiter that gives it the most columns. */
async function findHeader(text: string, keyColumn: string): Promise<HeaderPlace> {
  let row = 0;
  const top = text.slice(0, HEADER_SEARCH_ROWS * MAX_ROW_CHARACTERS);
  for (const { 1: line = '', index: offset } of top.matchAll(LINE)) {
    if (++row > HEADER_SEARCH_ROWS) break;
    let best: (HeaderPlace & { width: number }) | undefined;
    for (const delimiter of DELIMITERS) {
      await nextTurn();
      const cells = cellsOfLine(line, delimiter);
      const keyIndex = cells.findIndex((cell) => isSameName(cell, keyColumn));
      if (keyIndex >= 0 && cells.length > (best?.width ?? 0))
        best = { delimiter, offset, row, keyIndex, width: cells.length };
    }
    if (best) return best;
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

/** The rows that are not blank, from the header on. */
async function* parseRows(text: string, place: HeaderPlace, maxRows: number): AsyncIterable<TableRow[]> {
  let { row, offset } = place;
  let rows: TableRow[] = [];
  let kept = 0;
  let rowStart = offset;
  const parser = createParser({
    delimiter: place.delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: place.delimiter !== '\t',
    on_record: (record: string[]) => {
      if (record.some((cell) => cell !== '')) {
        const cells = record.map(tidy);
        if (cells.some((cell) => cell !== '')) rows.push({ row, cells });
      }
      row++;
      rowStart = offset;
      return null;
    },
  });
  // Each failure also reaches the callback of the write that caused it.
  parser.on('error', () => {});

  while (offset < text.length) {
    const slice = sliceAt(text, offset);
    offset += slice.length;
    const failure = await new Promise((done: (error?: Error | null) => void) =>
      offset < text.length ? parser.write(slice, done) : parser.end(slice, done),
    );
    if (failure instanceof CsvError)
      throw invalidCsv(`Row ${row} has a quotation mark that is never closed.`);
    if (failure) throw failure;
    // The parser's own limit leaves separators out of its count.
    if (offset - rowStart > MAX_ROW_CHARACTERS)
      throw invalidCsv(`Row ${row} is over 64 KiB long, or has a quotation mark that is never closed.`);
    kept += rows.length;
    // Blank rows cost time too, and spreadsheets leave some at the end.
    if (kept > maxRows + 1 || row > 3 * maxRows + HEADER_SEARCH_ROWS)
      throw invalidCsv(`The file has more than ${maxRows} rows.`, 'Split it into several files.');
    if (rows.length > 0) yield rows;
    rows = [];
    await nextTurn();
  }
}

/** Never ends between the two halves of a character. */
function sliceAt(text: string, offset: number): string {
  const end = offset + SLICE_CHARACTERS;
  return text.slice(offset, (text.codePointAt(end - 1) ?? 0) > 0xffff ? end + 1 : end);
}

function tidy(cell: string): string {
  if (!NEEDS_TIDYING.test(cell)) return cell;
  const trimmed = trim(cell);
  // The parser leaves the quotation marks on a cell that has a space outside them.
  const isQuoted = trimmed !== cell && trimmed.length > 1 && trimmed.startsWith('"') && trimmed.endsWith('"');
  const text = (isQuoted ? trim(trimmed.slice(1, -1)) : trimmed)
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00a0', ' ')
    .normalize('NFC');
  // Spreadsheet users write ="007" to keep leading zeros.
  return /^="([^"]*)"$/.exec(text)?.[1] ?? text;
}

function trim(cell: string): string {
  return cell.replace(/^[\s\u200b]+/, '').trimEnd();
}
