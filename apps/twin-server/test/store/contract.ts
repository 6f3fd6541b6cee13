import fc from 'fast-check';
import { afterEach, expect, test } from 'vitest';
import { type Collection, log, records } from '../../src/storage/contract/collection.ts';
import { JournalStore } from '../../src/storage/journal/store.ts';
import { openStorage } from '../../src/storage/open.ts';

export const notes = records<unknown>('notes');
const diary = log<string>('diary');
/** Applying one of its changes twice, or not at all, shows in the sum. */
export const sums: Collection<number, number | null> = {
  name: 'sums',
  keepsTrail: true,
  apply: (sum, change) => (change === null ? undefined : (sum ?? 0) + change),
};

const closers: (() => Promise<void>)[] = [];
export async function closeAll() {
  for (const close of closers.splice(0)) await close();
}

export async function openStore(place, onError = (_error: unknown) => {}) {
  const storage = await openStorage(place, onError);
  closers.push(storage.close);
  return JournalStore.open(storage.data, { collections: [sums], checkpointAfterMs: 1e9, onError });
}

async function collect(changes) {
  const found = [];
  for await (const { change, after } of changes) found.push([change, after]);
  return found;
}

/** What every store must do, whichever database is under it. */
export function storeContract(newPlace: () => Promise<{ dataDir: string; databaseUrl?: string }>) {
  afterEach(closeAll);

  test('a write shows only once it is committed, and outlives the process', async () => {
    const place = await newPlace();
    const store = await openStore(place);
    const value = { big: 9007199254740993n, text: 'nul\u0000 😀', ['__proto__']: 1 };
    const writing = store.transact((transaction) => {
      transaction.write(notes, 'a', value);
      return store.get(notes, 'a');
    });
    expect(await writing).toBeUndefined();
    expect(store.get(notes, 'a')).toEqual(value);
    await closeAll();
    expect(Object.entries((await openStore(place)).get(notes, 'a'))).toEqual(Object.entries(value));
  });

  test('a transaction that throws leaves nothing, and its neighbours commit', async () => {
    const store = await openStore(await newPlace());
    const results = await Promise.allSettled([
      store.transact((transaction) => transaction.write(sums, 'n', 1)),
      store.transact((transaction) => {
        transaction.write(sums, 'n', 10);
        transaction.write(notes, 'stray', 1);
        throw new Error('no');
      }),
      store.transact((transaction) => transaction.write(sums, 'n', 100)),
    ]);
    expect(results.map((result) => result.value ?? result.reason.message)).toEqual([1, 'no', 101]);
    expect(store.all(notes).size).toBe(0);
  });

  test('a failing watcher harms no other', async () => {
    const errors = [];
    const store = await openStore(await newPlace(), (error) => errors.push(error));
    const seen = [];
    store.watch(sums, () => {
      throw new Error('broken');
    });
    store.watch(sums, ({ before, after }) => seen.push([before, after]));
    await store.transact((transaction) => transaction.write(sums, 'n', 2));
    expect(seen).toEqual([[undefined, 2]]);
    expect(errors).toHaveLength(1);
  });

  test('a collection that could not be replayed is refused', async () => {
    const store = await openStore(await newPlace());
    const unlisted = { name: 'unlisted', apply: () => 1 };
    await expect(store.transact((transaction) => transaction.write(unlisted, 'a', 1))).rejects.toThrow(
      'listed',
    );
  });

  test('a trail reads both ways across checkpoints', async () => {
    const store = await openStore(await newPlace());
    const expected = [];
    for (let index = 1; index <= 41; index++) {
      const entry = `entry ${index} `.repeat(index * 10);
      await store.transact((transaction) => transaction.write(diary, '', entry));
      if (index % 2 === 0) await store.checkpoint();
      expected.push([entry, index]);
    }
    expect(await collect(store.trail(diary, ''))).toEqual(expected);
    expect(await collect(store.trail(diary, '', { newestFirst: true }))).toEqual(expected.toReversed());
    expect(await collect(store.trail(diary, '', { to: 1000 }))).toEqual([]);
  });

  test('values and trails match a model through restarts and checkpoints cut short', async () => {
    const keys = Array.from({ length: 450 }, (_, index) => `key${index}`);
    const step = fc.oneof(
      fc.record({ every: fc.integer({ min: 1, max: 3 }), change: fc.option(fc.integer({ min: 1, max: 9 })) }),
      fc.record({ checkpointWrites: fc.integer({ min: 1, max: 5 }) }),
      fc.constant('restart'),
    );
    const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 14 }), async (steps) => {
      const place = await newPlace();
      let store = await openStore(place);
      const model = new Map(keys.map((key) => [key, []]));
      for (const step of [...steps, 'restart']) {
        if (step === 'restart') {
          await closeAll();
          store = await openStore(place);
        } else if ('change' in step) {
          const chosen = keys.filter((_, index) => index % step.every === 0);
          await store.transact((transaction) =>
            chosen.map((key) => transaction.write(sums, key, step.change)),
          );
          for (const trail of chosen.map((key) => model.get(key))) {
            trail.push([step.change, sums.apply(trail.at(-1)?.[1], step.change)]);
          }
        } else {
          const { write } = store.database;
          let left = step.checkpointWrites;
          store.database.write = (statements) =>
            left-- > 0 ? write.call(store.database, statements) : Promise.reject(new Error('power cut'));
          await store.checkpoint().catch((error) => expect(error.message).toBe('power cut'));
          store.database.write = write;
        }
      }
      expect(keys.map((key) => store.get(sums, key))).toEqual(keys.map((key) => model.get(key).at(-1)?.[1]));
      for (const key of ['key0', 'key1', 'key300', 'key449']) {
        expect(await collect(store.trail(sums, key))).toEqual(model.get(key));
      }
      await closeAll();
    });
    await fc.assert(property, { seed: 7, numRuns: 8, endOnFailure: true });
  });

  test('a newer schema is refused, and left as it was', async () => {
    const place = await newPlace();
    const store = await openStore(place);
    await store.database.write([{ sql: 'INSERT INTO migrations (version) VALUES (99)' }]);
    await closeAll();
    for (let attempt = 0; attempt < 2; attempt++) {
      await expect(openStore(place)).rejects.toThrow(/newer Twinseal \(schema 99/);
    }
  });
}
