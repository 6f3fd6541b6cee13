import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openEvents, openSocket } from '../../apps/twin-server/test/streams/readers.ts';
import { startMosquitto } from '../support/brokers.ts';
import { startPostgres } from '../support/postgres.ts';
import { startServerProcess } from '../support/server.ts';
import { needs } from '../support/tools.ts';

const THING = '/api/2/things/cluster:lamp';

describe.runIf(needs('initdb') && needs('mosquitto'))('two servers on one database', () => {
  let postgres;
  let broker;
  let here;
  let there;

  beforeAll(async () => {
    [postgres, broker] = await Promise.all([startPostgres(), startMosquitto()]);
    const environment = {
      TWINSEAL_DATABASE_URL: await postgres.createDatabase(),
      TWINSEAL_BROKER_URL: broker.url,
      TWINSEAL_MASTER_KEY: randomBytes(32).toString('hex'),
    };
    here = await startServerProcess(environment);
    there = await startServerProcess(environment);
    await here.admin.put(THING, {});
  });

  afterAll(async () => {
    await Promise.all([here?.stop(), there?.stop()]);
    await Promise.all([postgres?.stop(), broker?.stop()]);
  });

  test("a write on one reaches the other's stream and search", async () => {
    const reader = await openEvents(there.url + THING, there.admin.headers);
    onTestFinished(reader.close);
    await here.admin.put(`${THING}/attributes/n`, 1);
    expect((await there.admin.get('/api/2/search/things/count?filter=eq(attributes/n,1)')).body).toBe(1);
    expect(await reader.nextData()).toEqual({ thingId: 'cluster:lamp', attributes: { n: 1 } });
  });

  test('a large message sent to one is answered by a client of the other', async () => {
    const client = await openSocket(there.url, there.admin.headers);
    onTestFinished(client.close);
    await client.ask('START-SEND-MESSAGES');
    const payload = { serial: 2n ** 60n + 1n, filler: 'é'.repeat(100_000) };
    const asked = here.admin.post(`${THING}/inbox/messages/echo`, payload);
    client.send({ ...(await client.next()), status: 200 });
    expect((await asked).body).toEqual(payload);
  });
});
