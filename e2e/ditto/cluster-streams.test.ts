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

  test('a label has one subscriber on all servers, who acknowledges writes to any', async () => {
    const client = await openSocket(there.url, there.admin.headers, '?declared-acks=audit');
    onTestFinished(client.close);
    await client.ask('START-SEND-EVENTS?filter=exists(attributes/audited)');
    const rival = await openSocket(here.url, here.admin.headers, '?declared-acks=audit');
    expect((await rival.next()).value.error).toBe('acknowledgement:label.not.unique');
    await rival.closed;

    const written = here.admin.put(`${THING}/attributes/audited?requested-acks=audit`, 1);
    const { headers } = await client.next();
    client.send({
      topic: 'cluster/lamp/things/twin/acks/audit',
      headers,
      path: '/',
      status: 200,
      value: 'seen',
    });
    expect((await written).body).toBe('seen');
    const filtered = await here.admin.put(`${THING}/attributes/n?requested-acks=audit`, 2);
    expect(filtered.headers.get('ditto-weak-ack')).toBe('true');
  });

  test('the clients of each hear an announcement once', async () => {
    const clients = await Promise.all([here, there].map(({ url, admin }) => openSocket(url, admin.headers)));
    for (const client of clients) {
      onTestFinished(client.close);
      await client.ask('START-SEND-POLICY-ANNOUNCEMENTS');
    }
    for (const [server, expiry] of [
      [here, '2099-01-01T00:00:00Z'],
      [there, '2099-01-02T00:00:00Z'],
    ]) {
      const subject = { type: 'visit', expiry, announcement: { beforeExpiry: '999999h' } };
      const entry = { subjects: { 'local:admin': subject }, resources: {} };
      await server.admin.put('/api/2/policies/cluster:lamp/entries/visit', entry);
      for (const client of clients) expect((await client.next()).value.deleteAt).toBe(expiry);
    }
    for (const client of clients) expect(await client.rest()).toEqual([]);
  });
});
