import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { afterEach, expect, test } from 'vitest';
import { Lifecycle } from '../../src/base/lifecycle.ts';
import { ChangeFeed } from '../../src/core/changes/feed.ts';
import { durableKind } from '../../src/core/changes/kind.ts';
import { LoneServer } from '../../src/storage/cluster/lone-server.ts';
import { type Collection, largeRecords, log, records } from '../../src/storage/contract/collection.ts';
import { partitionOfKey } from '../../src/storage/contract/partitions.ts';
import { collect as scanned } from '../../src/storage/contract/scan.ts';
import { openStorage } from '../../src/storage/open.ts';

export const notes = records<unknown>('notes');
export const diary = log<string>('diary');
/** Applying one of its changes twice, or not at all, shows in the sum. */
export const sums: Collection<number, number | null> = {
  name: 'sums',
  keepsTrail: true,
  apply: (sum, change) => (change === null ? undefined : (sum ?? 0) + change),
};

export const byTag = { name: 'tag', terms: (tags: string[]) => tags };
export const tagged = largeRecords<string[]>('tagged', { indexes: [byTag] });

/** Its changes come as often as readings. */
export const gauges = largeRecords<number>('gauges', { isFrequent: () => true });

const closers: (() => Promise<void>)[] = [];
export async function closeAll() {
  for (const close of closers.splice(0)) await close();
}

/** Both stores and the cluster, running as in a server unless `joins` is false. */
export async function openPlace(
  place,
  { joins = true, collections = [sums, tagged, gauges], errors = [] } = {},
) {
  const log = { info() {}, error: ({ err }) => errors.push(err) };
  const storage = await openStorage(place, collections, log);
  const lifecycle = new Lifecycle((error) => errors.push(error));
  lifecycle.add({ stop: storage.close });
  closers.push(() => lifecycle.stop());
  if (joins) storage.run(lifecycle);
  await lifecycle.start();
  return storage;
}

/** Closes without the checkpoint that a clean stop makes. */
function crash(store) {
  store.checkpoint = async () => {};
  return closeAll();
}

export async function openStore(place, options = {}) {
  return (await openPlace(place, options)).data;
}

export async function trailOf(changes) {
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
    await crash(store);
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

  test('a failing listener harms no other', async () => {
    const errors = [];
    const store = await openStore(await newPlace(), { errors });
    const seen = [];
    store.log.subscribe(sums, () => {
      throw new Error('broken');
    });
    store.log.subscribe(sums, ({ before, after }) => seen.push([before, after]));
    await store.transact((transaction) => transaction.write(sums, 'n', 2));
    expect(seen).toEqual([[undefined, 2]]);
    expect(errors).toHaveLength(1);
  });

  test('reads and transactions follow a chain of records that are not in memory, in order', async () => {
    const place = await newPlace();
    const chain = { a: ['b'], b: ['c'], c: ['end'] };
    const first = await openStore(place);
    await first.transact((transaction) =>
      Object.entries(chain).map(([key, next]) => transaction.write(tagged, key, next)),
    );
    const walk = (reader) => ['a', 'b', 'c'].reduce((key) => reader.get(tagged, key)[0], 'a');
    await closeAll();
    expect(await (await openStore(place)).read(walk)).toBe('end');
    await closeAll();

    const store = await openStore(place);
    const results = await Promise.all([
      store.transact((transaction) => transaction.write(notes, 'last', walk(transaction))),
      store.transact((transaction) => transaction.get(notes, 'last')),
      store.transact((transaction) => transaction.write(tagged, randomUUID(), ['new'])),
      store.read((reader) => reader.get(tagged, 'no\0such key')),
    ]);
    expect(results).toEqual(['end', 'end', ['new'], undefined]);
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
    expect(await trailOf(store.trail(diary, ''))).toEqual(expected);
    expect(await trailOf(store.trail(diary, '', { newestFirst: true }))).toEqual(expected.toReversed());
    expect(await trailOf(store.trail(diary, '', { to: 1000 }))).toEqual([]);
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
          await crash(store);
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
        expect(await trailOf(store.trail(sums, key))).toEqual(model.get(key));
      }
      await closeAll();
    });
    await fc.assert(property, { seed: 7, numRuns: 4, endOnFailure: true });
  });

  test('scans by key, index and partition match a model while records come and go', async () => {
    const store = await openStore(await newPlace());
    const model = new Map<string, string[]>();
    const key = fc.tuple(fc.nat(700), fc.nat(3)).map(([thing, part]) => `t:${thing}/${part}`);
    const tags = fc.option(
      fc.uniqueArray(fc.constantFrom('a', 'a b', 'ab', 'b', '%', 'é'), { maxLength: 3 }),
    );
    const rounds = fc.sample(fc.array(fc.tuple(key, tags), { minLength: 900, maxLength: 900 }), {
      seed: 3,
      numRuns: 4,
    });
    const keysOf = async (query) =>
      (await scanned(store, tagged, { pageSize: 300, ...query })).map(({ key }) => key);
    for (const writes of rounds) {
      await store.transact((transaction) =>
        writes.map(([key, value]) => transaction.write(tagged, key, value)),
      );
      for (const [key, value] of writes) value ? model.set(key, value) : model.delete(key);
      const keys = [...model.keys()].sort();
      const having = (tag) => keys.filter((key) => model.get(key).includes(tag));
      const partitions = new Set([0, 1, 2, 3, 200]);
      expect(await keysOf({})).toEqual(keys);
      expect(await keysOf({ prefix: 't:12' })).toEqual(keys.filter((key) => key.startsWith('t:12')));
      expect(await keysOf({ after: { key: keys[9] }, to: keys[20] })).toEqual(keys.slice(10, 21));
      expect(await keysOf({ partitions })).toEqual(keys.filter((key) => partitions.has(partitionOfKey(key))));
      for (const tag of ['a', '%', 'é'])
        expect(await keysOf({ index: byTag, equals: tag })).toEqual(having(tag));
      expect(await keysOf({ index: byTag, prefix: 'a' })).toEqual(['a', 'a b', 'ab'].flatMap(having));
      const after = { term: 'ab', key: having('ab')[4] };
      expect(await keysOf({ index: byTag, to: 'b', after })).toEqual([
        ...having('ab').slice(5),
        ...having('b'),
      ]);
      expect(await keysOf({ index: byTag, among: ['b', 'none', 'a'] })).toEqual(['a', 'b'].flatMap(having));
      expect(await keysOf({ among: [keys[7], 'none', keys[2]] })).toEqual([keys[2], keys[7]]);
      expect(await keysOf({ index: byTag, among: ['ab'], after })).toEqual(having('ab').slice(5));
      expect(await keysOf({ among: keys.toReversed(), after: { key: keys[9] } })).toEqual(keys.slice(10));
      expect(await store.count(tagged, { index: byTag, to: 'b', after })).toBe(
        having('ab').length - 5 + having('b').length,
      );
      expect(await store.count(tagged, { index: byTag, equals: 'b' })).toBe(having('b').length);
      expect(await store.count(tagged)).toBe(keys.length);
    }
  });

  test('a consumer goes on from its cursor after a restart, and gets again what it failed to handle', async () => {
    const place = await newPlace();
    const kind = durableKind(tagged, ({ key, change }) => `${key}=${change}`);
    const handled = [];
    let failures = 1;
    const handle = (events) => {
      if (handled.length === 2 && failures-- > 0) throw new Error('not now');
      handled.push(...events);
    };
    const consumeOn = (data) =>
      new ChangeFeed({ data, vault: data, cluster: new LoneServer(() => {}) }, () => {}).consume({
        name: 'test',
        kinds: [kind],
        handle,
      });
    const write = (store, key, tag) => store.transact((transaction) => transaction.write(tagged, key, [tag]));

    let store = await openStore(place);
    await write(store, 'a', 'before it began');
    let consumer = consumeOn(store);
    await write(store, 'a', '1');
    await write(store, 'b', '2');
    await expect.poll(() => handled).toEqual(['a=1', 'b=2']);
    await consumer.stop();
    const missed = Array.from({ length: 40 }, (_, index) => `${index + 3}`);
    for (const tag of missed) await write(store, 'a', tag);
    await store.checkpoint();
    await closeAll();

    store = await openStore(place);
    consumer = consumeOn(store);
    await write(store, 'a', 'last');
    await expect.poll(() => handled).toEqual(['a=1', 'b=2', ...missed.map((tag) => `a=${tag}`), 'a=last']);
    await consumer.stop();
    expect(failures).toBe(-1);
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
