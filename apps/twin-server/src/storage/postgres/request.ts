import { stringifyJson } from '../../base/json/text.ts';
import { isLog } from '../contract/collection.ts';
import { PARTITION_COUNT } from '../contract/partitions.ts';
import { termsOf } from '../contract/scan.ts';
import type { Run, Touched, Write } from './batch.ts';
import type { Row } from './cache.ts';
import { partitionBits } from './interest.ts';
import { indexName } from './scans.ts';

const SLOTS_FOR_OTHER_RECORDS = 61;

/**
 * The lock that covers a record. Those that change often go by partition, so that owners never wait for
 * each other. A lock for each record would overrun PostgreSQL's table of locks.
 */
function slotOf({ table, partition }: Row): number {
  const { isFrequent, name } = table.collection;
  return isFrequent ? partition : PARTITION_COUNT + ((partition + name.length) % SLOTS_FOR_OTHER_RECORDS);
}

const lines = (values: readonly unknown[]): string =>
  values.map((value) => stringifyJson(value ?? null)).join('\n');

/** What a list of runs asks of the database: that nothing they read has changed, and then their writes. */
export class Request {
  readonly read: Touched[];
  /** Each record's writes, oldest first. */
  readonly written = new Map<Touched, Write[]>();
  readonly fences: number[];
  readonly epoch: number;
  readonly #runs: readonly Run[];

  constructor(runs: readonly Run[]) {
    const [read, fences] = [new Set<Touched>(), new Set<number>()];
    for (const run of runs) {
      for (const touched of run.touched) read.add(touched);
      for (const partition of run.fences) fences.add(partition);
      for (const write of run.writes) {
        const earlier = this.written.get(write.touched);
        if (earlier) earlier.push(write);
        else this.written.set(write.touched, [write]);
      }
    }
    this.#runs = runs;
    this.read = [...read];
    this.fences = [...fences];
    this.epoch = runs.find((run) => run.fences.size > 0)?.epoch ?? 0;
  }

  get needsDatabase(): boolean {
    return this.written.size > 0 || this.read.some(({ isDoubtful }) => isDoubtful);
  }

  get writes(): Write[] {
    return this.#runs.flatMap(({ writes }) => writes);
  }

  /** The records of logs among those written. */
  get logs(): Touched[] {
    return [...this.written.keys()].filter(({ row }) => isLog(row.table.collection.name));
  }

  /** The arguments of `commit_batch` from `moment` on. `sender` goes with the notification, if one is called for. */
  toArguments(owned: ReadonlySet<number>, sender: string): unknown[] {
    const rows = [...this.written.keys()].map(({ row }) => row);
    const writes = [...this.written.values()];
    const areForAll = rows.map(({ table: { collection } }, index) =>
      (writes[index] ?? []).some(({ change }) => !collection.isFrequent?.(change)),
    );
    const frequent = new Set(rows.filter((_, index) => !areForAll[index]).map(({ partition }) => partition));
    // Followers of other partitions look by themselves. An owner has to be told.
    const wakes = areForAll.includes(true) || [...frequent].some((partition) => !owned.has(partition));
    const exclusive = new Set(rows.map(slotOf));
    const slots = new Set([...exclusive, ...this.read.map(({ row }) => slotOf(row))]);
    const terms = rows.flatMap((row, index) => (areForAll[index] ? termEdits(row, writes[index] ?? []) : []));
    return [
      writes[0]?.[0]?.at ?? 0,
      wakes ? sender : null,
      partitionBits(frequent).toString(16),
      this.epoch,
      numbers(this.fences),
      // One order for all, so that no two commits wait for each other.
      numbers([...slots].sort((one, other) => one - other)),
      numbers([...exclusive]),
      ...addresses(this.read.map(({ row }) => row)),
      numbers(this.read.map(({ version }) => version)),
      ...addresses(rows),
      numbers(writes.map(({ length }) => length)),
      numbers(areForAll.map(Number)),
      numbers(rows.map(({ table }) => (table.collection.keepsTrail ? 1 : 0))),
      numbers(rows.flatMap(({ table }, index) => (isLog(table.collection.name) ? index + 1 : []))),
      lines(writes.map((each) => each[0]?.before)),
      writes.map((each) => each.map(({ text }) => text).join(',')).join('\n'),
      lines(writes.map((each) => each.at(-1)?.after)),
      terms.map(({ name }) => name),
      terms.map(({ term }) => term),
      terms.map(({ row }) => row.key),
      numbers(terms.map(({ row }) => row.partition)),
      numbers(terms.map(({ isAdded }) => Number(isAdded))),
    ];
  }
}

/** An array literal. The driver would quote and escape each item. */
function numbers(values: readonly number[]): string {
  return `{${values.join()}}`;
}

function addresses(rows: readonly Row[]): unknown[] {
  return [
    rows.map(({ table }) => table.collection.name),
    rows.map(({ key }) => key),
    numbers(rows.map(({ partition }) => partition)),
  ];
}

interface TermEdit {
  readonly row: Row;
  readonly name: string;
  readonly term: string;
  readonly isAdded: boolean;
}

function termEdits(row: Row, writes: readonly Write[]): TermEdit[] {
  const { collection } = row.table;
  return (collection.indexes ?? []).flatMap((index) => {
    const before = termsOf(index, row.key, writes[0]?.before);
    const after = termsOf(index, row.key, writes.at(-1)?.after);
    return [...before, ...after]
      .filter((term) => before.has(term) !== after.has(term))
      .map((term) => ({ row, name: indexName(collection, index), term, isAdded: after.has(term) }));
  });
}
