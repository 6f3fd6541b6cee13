import { chmodSync, chownSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { issueAuthority, issueForServer } from '../../apps/twin-server/src/base/tls/issue.ts';
import { things } from '../../apps/twin-server/src/core/twins/record.ts';
import { openStores } from '../../apps/twin-server/src/main/stores.ts';
import { largeRecords } from '../../apps/twin-server/src/storage/contract/collection.ts';
import { partitionOfKey } from '../../apps/twin-server/src/storage/contract/partitions.ts';
import { Cache } from '../../apps/twin-server/src/storage/postgres/cache.ts';
import { PostgresDatabase } from '../../apps/twin-server/src/storage/postgres/database.ts';
import { LogBroken } from '../../apps/twin-server/src/storage/postgres/log.ts';
import {
  closeAll,
  diary,
  gauges,
  notes,
  openPlace,
  openStore,
  storeContract,
  sums,
  tagged,
  trailOf,
} from '../../apps/twin-server/test/store/contract.ts';
import { type Postgres, query, startPostgres, unprivileged } from '../support/postgres.ts';
import { freePort, run, temporaryFolder, untilReady } from '../support/processes.ts';
import { findTool, needs } from '../support/tools.ts';

describe.runIf(needs('initdb'))('the store on PostgreSQL', () => {
  let postgres: Postgres;
  beforeAll(async () => {
    postgres = await startPostgres();
    return postgres.stop;
  });
  const newPlace = async () => ({ dataDir: '', databaseUrl: await postgres.createDatabase() });
  const write = (store, collection, key, change) =>
    store.transact((transaction) => transaction.write(collection, key, change));
  const read = (store, collection, key) => store.read((reader) => reader.get(collection, key));

  /** Two servers that have shared the partitions out. */
  async function twoServers() {
    const place = await newPlace();
    const [first, second] = [await openPlace(place), await openPlace(place)];
    await expect.poll(() => first.cluster.partitions.size + second.cluster.partitions.size).toBe(256);
    const keyOf = ({ cluster }) =>
      Array.from({ length: 99 }, (_, index) => `t:${index}`).find((key) =>
        cluster.partitions.has(partitionOfKey(key)),
      );
    return { place, first, second, keyOf };
  }

  storeContract(newPlace);

  test('three writers lose no update, number a log without a gap, and all hear every change in order', async () => {
    const place = await newPlace();
    const stores = await Promise.all([openStore(place), openStore(place), openStore(place)]);
    const heard = stores.map((store) => {
      const values = [];
      store.log.demand([partitionOfKey('g')]);
      store.log.subscribe(gauges, ({ after }) => values.push(after));
      return values;
    });
    await Promise.all(
      stores.map(async (store) => {
        for (let round = 0; round < 40; round++) {
          await store.transact((transaction) => {
            transaction.write(notes, 'n', (transaction.get(notes, 'n') ?? 0) + 1);
            transaction.write(gauges, 'g', (transaction.get(gauges, 'g') ?? 0) + 1);
          });
          await write(store, diary, '', 'entry');
        }
      }),
    );
    const counted = Array.from({ length: 120 }, (_, index) => index + 1);
    for (const store of [...stores, await openStore(place)]) {
      await store.catchUp();
      expect([store.get(notes, 'n'), await read(store, gauges, 'g'), store.get(diary, '')]).toEqual([
        120, 120, 120,
      ]);
    }
    expect(heard).toEqual([counted, counted, counted]);
    expect((await trailOf(stores[0].trail(diary, ''))).map(([, number]) => number)).toEqual(counted);
  });

  test('a conflict runs only its own jobs again, and not without end', async () => {
    const { place, first, second, keyOf } = await twoServers();
    const key = keyOf(second);
    await write(first.data, gauges, key, 1);
    await write(second.data, gauges, key, 2);
    const runs = { stale: 0, follower: 0, bystander: 0 };
    const job = (name, key) =>
      first.data.transact((transaction) => {
        runs[name]++;
        return transaction.write(gauges, key, transaction.get(gauges, key) + 10);
      });
    await write(first.data, gauges, keyOf(first), 0);
    const results = await Promise.all([
      job('stale', key),
      job('bystander', keyOf(first)),
      job('follower', key),
    ]);
    expect([results, runs]).toEqual([[12, 10, 22], { stale: 2, follower: 2, bystander: 1 }]);

    await write(first.data, notes, 'edited', 1);
    await query(place.databaseUrl, `UPDATE twinseal_data.states SET version = 1 WHERE key = 'edited'`);
    await expect(write(first.data, notes, 'edited', 2)).rejects.toMatchObject({ code: 'storage:contended' });
  });

  test('a server that is slow to load still gets its turn at a record that another writes without pause', async () => {
    const { first, second, keyOf } = await twoServers();
    const key = keyOf(first);
    const add = (store) =>
      store.transact((transaction) =>
        transaction.write(gauges, key, (transaction.get(gauges, key) ?? 0) + 1),
      );
    const { load } = Cache.prototype;
    const slow = vi.spyOn(Cache.prototype, 'load').mockImplementation(async function (addresses) {
      const rows = await load.call(this, addresses);
      await sleep(20);
      return rows;
    });
    let [writes, isDone] = [0, false];
    const flood = (async () => {
      for (; !isDone; writes++) await add(first.data);
    })();
    await add(second.data).finally(() => {
      isDone = true;
      slow.mockRestore();
    });
    await flood;
    expect(await read(second.data, gauges, key)).toBe(writes + 1);
  });

  test("a server hears another's readings only while it asks for them, and never reads an old one", async () => {
    const { first, second, keyOf } = await twoServers();
    const key = keyOf(second);
    const heard = [];
    first.data.log.subscribe(gauges, ({ before, after }) => heard.push([before, after]));
    for (const value of [1, 2, 3, 4]) {
      const release = value === 3 ? first.data.log.demand([partitionOfKey(key)]) : undefined;
      await write(second.data, gauges, key, value);
      await first.data.catchUp();
      expect(await read(first.data, gauges, key)).toBe(value);
      release?.();
    }
    expect(heard).toEqual([[2, 3]]);
  });

  test('a commit that took a number and failed holds nobody up', async () => {
    const place = await newPlace();
    const store = await openStore(place);
    const [{ lost }] = await query(
      place.databaseUrl,
      `SELECT nextval('twinseal_data.commit_numbers') AS lost`,
    );
    await write(store, tagged, 'a', ['x']);
    expect(store.log.position).toBeLessThan(Number(lost));
    await expect.poll(() => store.log.position).toBe(Number(lost) + 1);
  });

  test('the log is trimmed, and a server that missed some of it can neither read nor write', async () => {
    const place = await newPlace();
    const other = await openStore(place);
    const paused = await openStore(place, { joins: false });
    for (const change of [1, 2]) await write(other, sums, 'n', change);
    for (let round = 0; round < 3; round++) await other.checkpoint();
    expect(await query(place.databaseUrl, 'SELECT FROM twinseal_data.changes')).toEqual([]);
    expect(await trailOf(other.trail(sums, 'n'))).toEqual([
      [1, 1],
      [2, 3],
    ]);
    await expect(paused.catchUp()).rejects.toThrow(LogBroken);
    await expect(write(paused, notes, 'a', 1)).rejects.toThrow(LogBroken);
  });

  test('a server notices when the database has been put back, even once others have written on', async () => {
    const place = await newPlace();
    const stale = await openStore(place, { joins: false });
    for (const change of [1, 2]) await write(stale, sums, 'n', change);
    const { position } = stale.log;
    await stale.database.query('DELETE FROM commits WHERE seq = ?', [position]);
    await stale.database.query(`SELECT setval('commit_numbers', ?)`, [position - 1]);
    await expect(write(stale, sums, 'n', 3)).rejects.toThrow(LogBroken);
    const fresh = await openStore(place);
    for (const change of [4, 5]) await write(fresh, sums, 'n', change);
    await expect(stale.catchUp()).rejects.toThrow(LogBroken);
  });

  test('a paused owner loses its partitions and cannot commit; it joins again under a new epoch', async () => {
    const place = await newPlace();
    const paused = await openPlace(place, { joins: false });
    await paused.cluster.join();
    // It reacts to nothing, as a stopped process does not.
    await paused.notifications.close();
    const other = await openPlace(place);
    await expect.poll(() => other.cluster.partitions.size).toBe(256);
    expect(paused.cluster.partitions.size).toBe(256);
    expect(other.cluster.doubt).toBeUndefined();
    const late = paused.data.transact((transaction) => {
      paused.cluster.fence(transaction, 7);
      transaction.write(notes, 'late', 1);
    });
    const unfenced = write(paused.data, notes, 'other', 1);
    await expect(late).rejects.toMatchObject({ code: 'cluster:handover' });
    await unfenced;
    await other.data.catchUp();
    expect([...other.data.all(notes).keys()]).toEqual(['other']);
    expect(paused.cluster.doubt).toBeInstanceOf(Promise);
    await expect
      .poll(() => paused.cluster.beat().then(() => paused.cluster.partitions.size))
      .toBeGreaterThan(0);
    expect([paused.cluster.leads, other.cluster.leads]).toEqual([false, true]);
    await paused.cluster.leave();
  });

  test('broadcasts arrive whole', async () => {
    const { first, second } = await twoServers();
    const heard = [];
    const sent = ['é😀'.repeat(20_000), 'same', 'same', 2n ** 63n - 1n];
    second.cluster.subscribe({ name: 'test' }, (payload) => heard.push(payload));
    for (const payload of sent) first.cluster.publish({ name: 'test' }, payload);
    await expect.poll(() => heard).toEqual(sent);
  });

  test('an index that is new is built from the rows that are there, once no other server runs', async () => {
    const place = await newPlace();
    await write(await openStore(place), tagged, 'a', ['x', 'y']);
    const byCount = { name: 'count', terms: (tags) => [`${tags.length}`] };
    const newer = largeRecords('tagged', { indexes: [byCount] });
    await expect(openStore(place, { collections: [newer] })).rejects.toThrow('Stop all of them first');
    await closeAll();
    const store = await openStore(place, { collections: [newer] });
    expect(await store.count(newer, { index: byCount, equals: '2' })).toBe(1);
  });

  test('the views show things and their latest values, whatever text they hold', async () => {
    const place = await newPlace();
    const store = await openStore(place, { collections: [things] });
    const features = { air: { properties: { celsius: 21.5, note: 'a\0 \\u0000' } }, bare: {} };
    for (const thingId of ['a:kept', 'a:gone'])
      await write(store, things, thingId, {
        op: 'create',
        at: 1000,
        thing: { thingId, policyId: 'a:p', features },
      });
    await write(store, things, 'a:gone', { op: 'delete', at: 2000, path: [] });
    const select = (sql) => query(place.databaseUrl, sql);
    expect(
      await select('SELECT thing_id, policy_id, revision::int, created, last_seen FROM twinseal_data.things'),
    ).toEqual([
      { thing_id: 'a:kept', policy_id: 'a:p', revision: 1, created: new Date(1000), last_seen: null },
    ]);
    expect(
      await select(
        'SELECT feature, property, value, number::float8 FROM twinseal_data.latest_values ORDER BY 2',
      ),
    ).toEqual([
      { feature: 'air', property: 'celsius', value: 21.5, number: 21.5 },
      { feature: 'air', property: 'note', value: 'a\ufffd \\u0000', number: null },
    ]);
  });

  test.runIf(needs('pgbouncer'))('two servers work through PgBouncer in session mode', async () => {
    const url = new URL((await newPlace()).databaseUrl);
    const [folder, port] = [temporaryFolder(), await freePort()];
    const settings = `[databases]
* = host=127.0.0.1 port=${url.port} user=twinseal
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
default_pool_size = 34`;
    chmodSync(folder, 0o755);
    writeFileSync(join(folder, 'pgbouncer.ini'), settings);
    const pooler = run(findTool('pgbouncer'), ['pgbouncer.ini'], { ...unprivileged(), cwd: folder });
    url.port = `${port}`;
    await untilReady(pooler, () =>
      query(url.href, 'SELECT 1').then(
        () => true,
        () => false,
      ),
    );
    const [first, second] = [
      await openPlace({ databaseUrl: url.href }),
      await openPlace({ databaseUrl: url.href }),
    ];
    await expect.poll(() => second.cluster.partitions.size).toBeGreaterThan(0);
    await write(first.data, notes, 'a', 1);
    await expect.poll(() => second.data.get(notes, 'a')).toBe(1);
    await closeAll();
    await pooler.stop();
  });

  describe('a database of the first release', () => {
    const dump = readFileSync(
      new URL('../compatibility/fixtures/v1-postgres/database.sql', import.meta.url),
      'utf8',
    );
    const log = { info() {}, error() {} };
    async function released() {
      const place = await newPlace();
      await query(place.databaseUrl, dump);
      await query(place.databaseUrl, 'DELETE FROM twinseal_data.servers');
      return place;
    }
    const contentOf = ({ databaseUrl }) =>
      Promise.all(
        ['data.states', 'data.terms', 'vault.states', 'vault.terms'].map((table) =>
          query(
            databaseUrl,
            `SELECT to_jsonb(found) - 'version' AS found FROM twinseal_${table} AS found ORDER BY 1`,
          ),
        ),
      );

    test('is left alone while one of its servers runs', async () => {
      const place = await released();
      await query(
        place.databaseUrl,
        `INSERT INTO twinseal_data.servers VALUES ('old', now() + interval '1 hour')`,
      );
      await expect(openStores(place, log)).rejects.toThrow('earlier release still runs');
      expect(await query(place.databaseUrl, 'SELECT version FROM twinseal_data.migrations')).toEqual([
        { version: 1 },
      ]);
    });

    test('is converted to the same rows however often that is cut short', async () => {
      const [whole, interrupted] = [await released(), await released()];
      await (await openStores(whole, log)).close();
      const { prototype } = PostgresDatabase;
      let cuts = 0;
      for (let allowed = 1; ; allowed += 5) {
        let left = allowed;
        const spies = (['query', 'write'] as const).map((method) => {
          const real = prototype[method];
          return vi.spyOn(prototype, method).mockImplementation(function (...args) {
            return left-- > 0 ? real.apply(this, args) : Promise.reject(new Error('killed'));
          });
        });
        const opened = await openStores(interrupted, log).catch((error) => {
          expect(error.message).toContain('killed');
        });
        for (const spy of spies) spy.mockRestore();
        if (opened) {
          await opened.close();
          break;
        }
        cuts++;
      }
      expect(cuts).toBeGreaterThan(4);
      expect(await contentOf(interrupted)).toEqual(await contentOf(whole));
    });
  });

  test('of several hosts in a URL it takes the one that answers, and `prefer` does without TLS', async () => {
    const { databaseUrl } = await newPlace();
    const withHosts = databaseUrl.replace('@', `@127.0.0.1:${await freePort()},`);
    const store = await openStore({
      databaseUrl: `${withHosts}?sslmode=prefer&target_session_attrs=read-write`,
    });
    expect(await write(store, notes, 'a', 1)).toBe(1);
    await expect(openStore({ databaseUrl: `${databaseUrl}?sslmode=require` })).rejects.toThrow(
      'does not support SSL',
    );
    await expect(openStore({ databaseUrl: `${databaseUrl}?sslmode=on` })).rejects.toThrow('sslmode=on');
  });

  test('over TLS, `sslmode` decides what is checked of the certificate', async () => {
    const { databaseUrl } = await newPlace();
    const [folder, authority] = [temporaryFolder(), await issueAuthority()];
    chmodSync(folder, 0o755);
    const file = (name, text) => {
      const [path, user] = [join(folder, name), unprivileged()];
      writeFileSync(path, text, { mode: 0o600 });
      if (user) chownSync(path, user.uid, user.gid);
      return path;
    };
    const [ours, another] = [file('ca', authority.cert), file('other-ca', (await issueAuthority()).cert)];
    async function serve(name) {
      const { cert, key } = await issueForServer(authority, [name]);
      const settings = { ssl_cert_file: file(name, cert), ssl_key_file: file(`${name}.key`, key), ssl: 'on' };
      for (const [setting, value] of Object.entries(settings))
        await query(databaseUrl, `ALTER SYSTEM SET ${setting} = '${value}'`);
      await query(databaseUrl, 'SELECT pg_reload_conf()');
      await expect
        .poll(() => query(databaseUrl, 'SHOW ssl_cert_file'))
        .toEqual([{ ssl_cert_file: join(folder, name) }]);
    }
    async function outcome(parameters) {
      const database = new PostgresDatabase(`${databaseUrl}?${parameters}`, 'data', { connections: 1 });
      return database
        .query('SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()')
        .then(
          ([{ ssl }]) => (ssl ? 'encrypted' : 'plain'),
          ({ message }) => message,
        )
        .finally(() => database.close());
    }

    await serve('localhost');
    expect(await outcome('')).toBe('plain');
    expect(await outcome('sslmode=prefer')).toBe('encrypted');
    expect(await outcome('sslmode=require')).toBe('encrypted');
    expect(await outcome(`sslmode=require&sslrootcert=${another}`)).toMatch('unable to verify');
    expect(await outcome(`sslmode=verify-ca&sslrootcert=${ours}`)).toBe('encrypted');
    expect(await outcome(`sslmode=verify-full&sslrootcert=${ours}`)).toMatch('does not match');

    await serve('127.0.0.1');
    expect(await outcome('sslmode=verify-full')).toMatch('unable to verify');
    expect(await outcome(`sslmode=verify-full&sslrootcert=${another}`)).toMatch('unable to verify');
    const store = await openStore({ databaseUrl: `${databaseUrl}?sslmode=verify-full&sslrootcert=${ours}` });
    expect(await write(store, notes, 'a', 1)).toBe(1);
    const connections = `SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)
      WHERE application_name = 'twinseal' AND datname = current_database()`;
    expect(await query(databaseUrl, connections)).toEqual([{ ssl: true }]);
    await query(databaseUrl, 'ALTER SYSTEM RESET ALL');
    await query(databaseUrl, 'SELECT pg_reload_conf()');
  });
});
