import { invalidCsv } from '../../base/csv/decode.ts';
import { readTable, type Table, type TableRow } from '../../base/csv/table.ts';
import { ApiError } from '../../base/errors.ts';
import { isEntityId } from '../../base/ids/ids.ts';
import { setOwn } from '../../base/json/json.ts';
import { isValidKey, quote } from '../../base/json/keys.ts';
import { inSlices } from '../../base/pacing.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { checkSize } from '../entities/limits.ts';
import type { Principal } from '../identity/principal.ts';
import { findPolicy, rightsUnder } from '../policies/enforcer.ts';
import { findThing } from '../twins/record.ts';
import type { Enrolment } from './enrolment.ts';
import type { ImportPreview, ImportProblem } from './schemas.ts';

const MAX_ROWS = 50_000;
const MAX_COLUMNS = 100;
/** Headings are stored again for every row, so this is more than the size of the file. */
const MAX_ATTRIBUTE_CHARACTERS = 32 * 1024 * 1024;
const SHOWN = 100;

type Row = ImportPreview['rows'][number];

export interface ImportPlan {
  readonly preview: ImportPreview;
  readonly rows: readonly Row[];
}

/** Reads a file of devices, and finds everything that would keep one of them from being registered. */
export async function planImport(
  { data, enrolment }: { data: Reader; enrolment: Enrolment },
  principal: Principal,
  file: Buffer,
): Promise<ImportPlan> {
  const table = readTable(file, { keyColumn: 'thingId', maxRows: MAX_ROWS });
  if (table.rows.length === 0)
    throw invalidCsv(`The file has no devices below its header in row ${table.header.row}.`);
  const names = attributeNames(table);
  checkVolume(table, names);
  const firstRows = new Map<string, number>();
  const problems: ImportProblem[] = [];

  const planRow = (source: TableRow): Row[] => {
    const { row } = source;
    try {
      const thingId = checkId(source.cells[table.keyIndex] ?? '', firstRows);
      firstRows.set(thingId, row);
      const attributes = attributesOf(source, names, table.keyIndex);
      enrolment.refuseRegistered(thingId);
      return [{ row, thingId, attributes, exists: checkAdoptable(data, principal, thingId) }];
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      problems.push({ row, message: error.message });
      return [];
    }
  };

  const rows = await inSlices(table.rows, (slice) => slice.flatMap(planRow));
  const preview = {
    encoding: table.encoding,
    delimiter: table.delimiter,
    columns: names.filter((name) => name !== ''),
    count: table.rows.length,
    rows: rows.slice(0, SHOWN),
    problemCount: problems.length,
    problems: problems.slice(0, SHOWN),
  };
  return { preview, rows };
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

/** By column; empty for the id's column and for those with no heading. */
function attributeNames({ header, keyIndex }: Table): string[] {
  const names = header.cells.map((heading, index) => (index === keyIndex ? '' : attributeName(heading)));
  const named = names.filter((name) => name !== '');
  const refuse = (fault: string, remedy?: string): ApiError =>
    invalidCsv(`The header in row ${header.row} ${fault}.`, remedy);
  if (named.length > MAX_COLUMNS) throw refuse(`has more than ${MAX_COLUMNS} columns`);
  for (const [index, name] of named.entries()) {
    if (named.indexOf(name) < index || /^thing_?id$/i.test(name))
      throw refuse(`has the column ${quote(name)} twice`);
    if (isValidKey(name)) continue;
    throw refuse(
      `has the column ${quote(name)}, which cannot be the name of an attribute`,
      'A name cannot hold a slash or a character from U+007F to U+00FF, such as é or °. Rename the column.',
    );
  }
  return names;
}

function checkVolume({ rows }: Table, names: readonly string[]): void {
  let characters = 0;
  for (const { cells } of rows) {
    for (const [index, cell] of cells.entries())
      if (cell !== '') characters += cell.length + (names[index]?.length ?? 0);
  }
  if (characters <= MAX_ATTRIBUTE_CHARACTERS) return;
  throw invalidCsv('The attributes come to more than 32 MiB.', 'Split the file into several.');
}

function checkId(thingId: string, firstRows: ReadonlyMap<string, number>): string {
  if (thingId === '') throw invalidCsv('The thing id is empty.');
  if (!isEntityId(thingId)) {
    throw invalidCsv(
      `${quote(thingId)} is not a thing id of the form namespace:name, such as greenhouse:north.`,
    );
  }
  const first = firstRows.get(thingId);
  if (first !== undefined) throw invalidCsv(`${quote(thingId)} is also in row ${first}.`);
  return thingId;
}

function attributesOf(
  { cells }: TableRow,
  names: readonly string[],
  keyIndex: number,
): Record<string, string> {
  const attributes: Record<string, string> = {};
  for (const [index, value] of cells.entries()) {
    if (value === '' || index === keyIndex) continue;
    const name = names[index];
    if (!name) {
      throw invalidCsv(
        `The value ${quote(value)} in column ${index + 1} has no heading. If a value holds the separator, quote it.`,
      );
    }
    setOwn(attributes, name, value);
  }
  checkSize('thing', attributes);
  return attributes;
}

/** Whether the thing exists. Throws if it, or a policy of its id, is someone else's. */
function checkAdoptable(data: Reader, principal: Principal, thingId: string): boolean {
  const twin = findThing(data, thingId);
  const policyId = twin?.thing.policyId ?? thingId;
  if (!twin && !findPolicy(data, policyId)) return false;
  const rights = rightsUnder(data, principal, policyId, thingId);
  if (rights.writeThing.all && rights.scope('WRITE', 'policy').all) return twin !== undefined;
  throw invalidCsv(`${quote(thingId)} is taken by a thing or policy that you may not change.`);
}

/** The refusal of a whole import, with the faults of its rows. */
export class ImportRefusal extends ApiError {
  readonly #problems: readonly ImportProblem[];

  constructor({ problems, problemCount, count }: ImportPreview) {
    const first = problems.slice(0, 10).map(({ row, message }) => `Row ${row}: ${message}`);
    super(
      400,
      'devices:import.invalid',
      `Nothing was registered, because of ${problemCount} of the ${count} rows.`,
      first.join('\n'),
    );
    this.#problems = problems;
  }

  override toJSON(): ReturnType<ApiError['toJSON']> & { problems: readonly ImportProblem[] } {
    return { ...super.toJSON(), problems: this.#problems };
  }
}
