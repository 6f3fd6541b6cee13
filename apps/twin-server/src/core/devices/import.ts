import { invalidCsv } from '../../base/csv/decode.ts';
import { numberIn } from '../../base/csv/number.ts';
import type { TableRow } from '../../base/csv/table.ts';
import { ApiError } from '../../base/errors.ts';
import { isEntityId } from '../../base/ids/ids.ts';
import { quote } from '../../base/json/keys.ts';
import type { Reader, Store } from '../../storage/contract/collection.ts';
import { checkSize } from '../entities/limits.ts';
import type { Principal } from '../identity/principal.ts';
import { findPolicy, rightsUnder } from '../policies/enforcer.ts';
import { siteFinder } from '../sites/placement.ts';
import { findThing } from '../twins/record.ts';
import { refuseRegistered } from './enrolment.ts';
import { type ImportFile, openImportFile } from './import-file.ts';
import type { ImportOptions, ImportPreview, ImportProblem, ImportRow } from './schemas.ts';

/** Headings are stored again for every row, so this is more than the size of the file. */
const MAX_ATTRIBUTE_CHARACTERS = 32 * 1024 * 1024;
const SHOWN = 100;

type Checked = ImportPreview['rows'][number] | ImportProblem;

/** Finds everything that would keep a device of the file from being registered. Keeps only the ids. */
export async function previewImport(
  { data }: { data: Store },
  principal: Principal,
  bytes: Buffer,
  options: ImportOptions,
): Promise<ImportPreview> {
  const file = await openImportFile(bytes, options);
  const findSite = await siteFinder(data, principal);
  const firstRows = new Map<string, number>();
  const columns = new ColumnSurvey(file);
  const check = (reader: Reader, source: TableRow): Checked => {
    const { row, cells } = source;
    try {
      const thingId = checkId(cells[file.keyIndex] ?? '', row, firstRows);
      const attributes = file.attributesOf(source);
      checkSize('thing', attributes);
      refuseRegistered(reader, thingId);
      const site = file.siteOf(source);
      return {
        row,
        thingId,
        siteId: site && findSite(site),
        attributes,
        exists: checkAdoptable(reader, principal, thingId),
      };
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      return { row, message: error.message };
    }
  };

  const rows: ImportPreview['rows'] = [];
  const problems: ImportProblem[] = [];
  let [count, problemCount] = [0, 0];
  for await (const slice of file.slices()) {
    count += slice.length;
    for (const source of slice) columns.add(source);
    for (const checked of await data.read((reader) => slice.map((source) => check(reader, source)))) {
      if (!('message' in checked)) {
        if (rows.length < SHOWN) rows.push(checked);
      } else if (++problemCount <= SHOWN) problems.push(checked);
    }
  }
  if (count === 0) throw invalidCsv(`The file has no devices below its header in row ${file.header.row}.`);
  return {
    encoding: file.encoding,
    delimiter: file.delimiter,
    columns: file.names.filter((name) => name !== ''),
    numericColumns: columns.numeric(),
    count,
    rows,
    problemCount,
    problems,
  };
}

/** The devices of a file whose preview has no problems, a few at a time. */
export async function* importRows(
  bytes: Buffer,
  options: ImportOptions,
  findSite: (text: string) => string,
): AsyncIterable<ImportRow[]> {
  const file = await openImportFile(bytes, options);
  for await (const slice of file.slices()) {
    yield slice.map((source) => {
      const [thingId = '', site] = [source.cells[file.keyIndex], file.siteOf(source)];
      return {
        row: source.row,
        thingId,
        siteId: site && findSite(site),
        attributes: file.attributesOf(source),
      };
    });
  }
}

/** Adds up the size of all values, and notes which columns hold numbers alone. */
class ColumnSurvey {
  readonly #file: ImportFile;
  /** By column; undefined until it has a value. */
  readonly #isNumeric: (boolean | undefined)[];
  #characters = 0;

  constructor(file: ImportFile) {
    this.#file = file;
    this.#isNumeric = file.names.map(() => undefined);
  }

  add({ cells }: TableRow): void {
    const { names, delimiter } = this.#file;
    cells.forEach((cell, index) => {
      const name = names[index];
      if (cell === '' || !name) return;
      this.#characters += cell.length + name.length;
      if (this.#isNumeric[index] !== false) this.#isNumeric[index] = numberIn(cell, delimiter) !== undefined;
    });
    if (this.#characters > MAX_ATTRIBUTE_CHARACTERS)
      throw invalidCsv('The attributes come to more than 32 MiB.', 'Split the file into several.');
  }

  numeric(): string[] {
    return this.#file.names.filter((_, index) => this.#isNumeric[index]);
  }
}

/** Notes the row in `firstRows`. The same row may be checked again. */
function checkId(thingId: string, row: number, firstRows: Map<string, number>): string {
  if (thingId === '') throw invalidCsv('The thing id is empty.');
  if (!isEntityId(thingId)) {
    throw invalidCsv(
      `${quote(thingId)} is not a thing id of the form namespace:name, such as greenhouse:north.`,
    );
  }
  const first = firstRows.get(thingId) ?? row;
  if (first !== row) throw invalidCsv(`${quote(thingId)} is also in row ${first}.`);
  firstRows.set(thingId, row);
  return thingId;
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
