import { decodeText, invalidCsv } from '../../base/csv/decode.ts';
import { requireNumber } from '../../base/csv/number.ts';
import { readTable, type Table, type TableRow } from '../../base/csv/table.ts';
import type { ApiError } from '../../base/errors.ts';
import { isValidKey, quote } from '../../base/json/keys.ts';
import type { ImportOptions, ImportRow } from './schemas.ts';

const MAX_ROWS = 50_000;
const MAX_COLUMNS = 100;

/** A CSV file of devices, of which only the header has been read. */
export interface ImportFile extends Table {
  readonly encoding: string;
  /** The attribute of each column; empty for the id's column and for those with no heading. */
  readonly names: readonly string[];
  /** The id or name of the row's site, as the file or the options give it. */
  siteOf(row: TableRow): string | undefined;
  /** Throws for a value that has no heading, or that should be a number and is not. */
  attributesOf(row: TableRow): ImportRow['attributes'];
}

export async function openImportFile(bytes: Buffer, options: ImportOptions): Promise<ImportFile> {
  const { text, encoding } = await decodeText(bytes, options.encoding);
  const table = await readTable(text, { keyColumn: 'thingId', maxRows: MAX_ROWS });
  const names = attributeNames(table);
  const numbers = new Set(options.numberColumns?.map((column) => findColumn(names, column)));
  const siteIndex = options.siteColumn ? names.indexOf(findColumn(names, options.siteColumn)) : -1;
  const siteOf = ({ cells }: TableRow): string | undefined => cells[siteIndex] || options.siteId;

  const attributesOf = ({ cells }: TableRow): ImportRow['attributes'] => {
    const entries: [string, string | number][] = [];
    cells.forEach((cell, index) => {
      if (cell === '' || index === table.keyIndex || index === siteIndex) return;
      const name = names[index];
      if (!name) {
        throw invalidCsv(
          `The value ${quote(cell)} in column ${index + 1} has no heading. If a value holds the separator, quote it.`,
        );
      }
      entries.push([name, numbers.has(name) ? requireNumber(cell, table.delimiter, name) : cell]);
    });
    return Object.fromEntries(entries);
  };
  return { ...table, encoding, names, siteOf, attributesOf };
}

/** `Serial Number`, `SERIAL NUMBER` and `serialNumber` are one attribute. */
function attributeName(heading: string): string {
  const words = heading.split(/\s+/).map((word) => (word === word.toUpperCase() ? word.toLowerCase() : word));
  return words
    .map(
      (word, index) =>
        (index === 0 ? word.charAt(0).toLowerCase() : word.charAt(0).toUpperCase()) + word.slice(1),
    )
    .join('');
}

function attributeNames({ header, keyIndex }: Table): string[] {
  const refuse = (fault: string, remedy?: string): ApiError =>
    invalidCsv(`The header in row ${header.row} ${fault}.`, remedy);
  if (header.cells.filter(Boolean).length > MAX_COLUMNS + 1)
    throw refuse(`has more than ${MAX_COLUMNS} columns`);
  const names = header.cells.map((heading, index) =>
    index === keyIndex || heading === '' ? '' : attributeName(heading),
  );
  const named = names.filter((name) => name !== '');
  for (const [index, name] of named.entries()) {
    if (named.indexOf(name) < index || /^thing_?id$/i.test(name))
      throw refuse(`has the column ${quote(name)} twice`);
    if (isValidKey(name)) continue;
    throw refuse(
      `has the column ${quote(name)}, which cannot be the name of an attribute`,
      'A name cannot hold a slash or a control character. Rename the column.',
    );
  }
  return names;
}

/** A user may give a column's heading or its attribute. */
function findColumn(names: readonly string[], column: string): string {
  const name = attributeName(column.trim().normalize());
  if (name !== '' && names.includes(name)) return name;
  throw invalidCsv(
    `The file has no column ${quote(column)} to read as numbers.`,
    `Its columns are: ${names.filter(Boolean).join(', ')}.`,
  );
}
