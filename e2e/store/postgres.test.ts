import { beforeAll, describe, expect, test } from 'vitest';
import { Member } from '../../apps/twin-server/src/storage/cluster/clustered-server.ts';
import { JournalGap } from '../../apps/twin-server/src/storage/journal/replica.ts';
import { openStorage } from '../../apps/twin-server/src/storage/open.ts';
import { notes, openStore, storeContract, sums } from '../../apps/twin-server/test/store/contract.ts';
import { type Postgres, startPostgres } from '../support/postgres.ts';
import { needs } from '../support/tools.ts';

describe.runIf(needs('initdb'))('the store on PostgreSQL', () => {
  let postgres: Postgres;
  beforeAll(async () => {
    postgres = await startPostgres();
    return postgres.stop;
  });
  const newPlace = async () => ({ dataDir: '', databaseUrl: await postgres.createDatabase() });

  storeContract(newPlace);

  test('three writers that read and then write one record lose no update', async () => {
    const place = await newPlace();
    const stores = await Promise.all([openStore(place), openStore(place), openStore(place)]);
    await Promise.all(
      stores.map(async (store, index) => {
        for (let round = 0; round < 40; round++) {
          await store.transact((transaction) =>
            transaction.write(notes, 'n', (transaction.get(notes, 'n') ?? 0) + 1),
          );
          if (index === 0 && round % 10 === 0) await store.checkpoint();
        }
      }),
    );
    for (const store of [...stores, await openStore(place)]) {
      await store.catchUp();
      expect(store.get(notes, 'n')).toBe(120);
    }
  });

  test('a server that missed trimmed entries can neither read nor write', async () => {
    const place = await newPlace();
    const [paused, other] = [await openStore(place), await openStore(place)];
    for (const change of [1, 2]) await other.transact((transaction) => transaction.write(sums, 'n', change));
    await other.database.write([{ sql: 'DELETE FROM journal WHERE seq = 1' }]);
    await expect(paused.catchUp()).rejects.toThrow(JournalGap);
    await expect(paused.transact((transaction) => transaction.write(notes, 'a', 1))).rejects.toThrow(
      JournalGap,
    );
  });

  test('a server notices when the database has been put back, even once others have written on', async () => {
    const place = await newPlace();
    const stale = await openStore(place);
    for (const change of [1, 2]) await stale.transact((transaction) => transaction.write(sums, 'n', change));
    await stale.database.write([{ sql: 'DELETE FROM journal WHERE seq = 2' }]);
    await expect(stale.transact((transaction) => transaction.write(sums, 'n', 3))).rejects.toThrow(
      JournalGap,
    );
    const fresh = await openStore(place);
    for (const change of [4, 5]) await fresh.transact((transaction) => transaction.write(sums, 'n', change));
    await expect(stale.catchUp()).rejects.toThrow(JournalGap);
  });

  test('an owner that has not yet heard of a handover cannot commit; broadcasts arrive whole', async () => {
    const place = await newPlace();
    const join = async () => {
      const [store, storage] = [await openStore(place), await openStorage(place, () => {})];
      const member = new Member(store, storage.announcer, () => {});
      await member.beat();
      return { store, storage, member };
    };
    const [first, second] = [await join(), await join()];
    const [moved] = second.member.partitions;
    expect(first.member.partitions.has(moved)).toBe(true);
    const late = first.store.transact((transaction) => {
      first.member.fence(transaction, moved);
      transaction.write(notes, 'late', 1);
    });
    await expect(late).rejects.toMatchObject({ code: 'cluster:handover' });
    await second.store.catchUp();
    expect(second.store.get(notes, 'late')).toBeUndefined();
    expect(new Set([...first.member.partitions, ...second.member.partitions]).size).toBe(256);
    expect(first.member.partitions.size + second.member.partitions.size).toBe(256);

    const heard = [];
    const sent = ['é😀'.repeat(20_000), 'same', 'same', 2n ** 63n - 1n];
    second.member.subscribe({ name: 'test' }, (payload) => heard.push(payload));
    for (const payload of sent) first.member.publish({ name: 'test' }, payload);
    await expect.poll(() => heard).toEqual(sent);
    await Promise.all([first.storage.close(), second.storage.close()]);
  });
});
