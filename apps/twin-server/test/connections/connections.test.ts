import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type BrokerProcess, startMosquitto } from '../../../../e2e/support/brokers.ts';
import { freePort } from '../../../../e2e/support/processes.ts';
import { needs } from '../../../../e2e/support/tools.ts';
import { applyLogged } from '../../src/core/twins/readings.ts';
import { findThing } from '../../src/core/twins/record.ts';
import { cursors } from '../../src/storage/contract/log.ts';
import { grant, online, register } from '../link/support.ts';
import { startReceiver } from '../outbound/receivers.ts';
import { startTestServer, type TestServer } from '../support/server.ts';
import { connect, listen, setAttribute, source, target } from './support.ts';

const ALL = '/api/2/connections';

let server: TestServer;
let admin: TestServer['admin'];

beforeAll(async () => {
  server = await startTestServer();
  admin = server.admin;
});
afterAll(() => server.stop());

const push = (uri: string, ...targets: object[]) => ({ connectionType: 'http-push', uri, targets });
const write = (thingId: string, count: number) =>
  admin.put(`/api/2/things/${encodeURIComponent(thingId)}`, { attributes: { count } });
const countsIn = (frames) => frames.map(({ value }) => value.attributes.count);
const connectionCursors = () =>
  [...server.parts.data.all(cursors)].filter(([name]) => name.startsWith('connection/'));

describe('secrets', () => {
  const SECRETS = /pa55word|t0ken|s1gnature|m4rked|A1b2C3/;
  const withSecrets = (origin: string) =>
    push(
      origin.replace('//', '//ada:pa55word@'),
      target('secret', 'POST:/{{ secret:m4rked }}/A1b2C3d4E5f6G7h8I9j0?db=plant&sig=s1gnature', {
        headerMapping: { 'x-api-key': 't0ken', hall: '2' },
      }),
    );

  test('are sent, are kept when their masks come back, and show nowhere', async () => {
    const receiver = await startReceiver();
    const connection = await connect(admin, 'secret', withSecrets(receiver.origin));
    const shown = (await admin.get(connection.path)).body;
    expect(shown.uri).toBe(receiver.origin.replace('//', '//ada:*****@'));
    expect(shown.targets[0]).toMatchObject({
      address: 'POST:/{{ secret:***** }}/*****?db=plant&sig=*****',
      headerMapping: { 'x-api-key': '*****', hall: '2' },
    });
    const another = target('none', 'POST:/first');
    expect(
      (await admin.put(connection.path, { ...shown, targets: [another, ...shown.targets] })).status,
    ).toBe(204);

    receiver.next.push([400, {}, 'no such t0ken']);
    await connection.command('enableConnectionLogs');
    for (const count of [1, 2]) await write('secret:a', count);
    await expect
      .poll(connection.log)
      .toEqual(expect.arrayContaining(['Dropped: Status 400', expect.stringMatching(/^Sent/)]));
    expect(receiver.requests[1]).toMatchObject({
      url: '/m4rked/A1b2C3d4E5f6G7h8I9j0?db=plant&sig=s1gnature',
      headers: { 'x-api-key': 't0ken', authorization: `Basic ${btoa('ada:pa55word')}` },
    });
    const parts = ['', '/status', '/metrics', '/logs'].map((part) => connection.path + part);
    for (const path of [...parts, ALL, '/api/fleet/connections', '/api/fleet/audit', '/metrics']) {
      const { status, text } = await admin.get(path);
      expect([path, status, text.match(SECRETS)]).toEqual([path, 200, null]);
    }
    const { dataDir } = server.settings;
    for (const file of readdirSync(dataDir).filter((name) => name.includes('sqlite')))
      expect(readFileSync(join(dataDir, file), 'latin1')).not.toMatch(SECRETS);
    const audit = (await admin.get('/api/fleet/audit?action=connection')).body.items;
    expect(audit.map(({ action }) => action)).toEqual([
      'connection.change',
      'connection.open',
      'connection.create',
    ]);
  });

  test('stay with their target when another is removed, or are asked for again', async () => {
    const receiver = await startReceiver();
    const of = (token: string, more = {}) => target('tokens', `POST:/in?token=${token}`, more);
    const targets = [of('first', { authorizationContext: ['local:other'] }), of('second'), of('third')];
    const { path } = await connect(admin, 'tokens', push(receiver.origin, ...targets));
    const shown = (await admin.get(path)).body;
    expect((await admin.put(path, { ...shown, targets: shown.targets.slice(1) })).status).toBe(204);
    await write('tokens:a', 1);
    await expect
      .poll(() => receiver.requests.map(({ url }) => url).sort())
      .toEqual(['/in?token=second', '/in?token=third']);
    expect((await admin.put(path, { ...shown, targets: shown.targets.slice(2) })).body.message).toMatch(
      /^Enter the/,
    );
  });

  test('do not follow a connection to another host, nor appear in a refusal', async () => {
    const [receiver, other] = [await startReceiver(), await startReceiver()];
    const { path } = await connect(admin, 'moved', withSecrets(receiver.origin));
    const shown = (await admin.get(path)).body;
    const moved = { ...shown, uri: other.origin.replace('//', '//ada:*****@') };
    for (const address of [path, `${path}?dry-run=true`])
      expect((await admin.put(address, moved)).body.message).toBe(
        'Enter the password again in place of *****.',
      );
    expect((await admin.put(`${path}?dry-run=true`, shown)).status).toBe(200);
    for (const uri of [
      'ftp://ada:pa55word@127.0.0.1',
      'http://ada:1/pa55word@127.0.0.1',
      'http://ada:pa55word%@127.0.0.1',
    ]) {
      const { body, text } = await admin.post(ALL, push(uri, target('x', 'POST:/')));
      expect([body.error, text.match(SECRETS)]).toEqual(['connectivity:connection.uri.invalid', null]);
    }
  });
});

test.each([
  [{ mappingDefinitions: { js: { mappingEngine: 'JavaScript', options: {} } } }, /runs no JavaScript/],
  [{ sources: [source('in', { payloadMapping: ['LineProtocol'] })] }, /cannot read messages/],
  [{ sources: [source('in', { payloadMapping: ['PlainJson'] })] }, /cannot read messages/],
  [{ targets: [target('x', 'out/#')] }, /holds a wildcard/],
  [{ targets: [target('x', 'out', {}, '&filter=eq(')] }, /at character 4/],
  [{ targets: [target('x', 'out', { topics: ['_/_/things/twin/dreams'] })] }, /is not a topic/],
  [
    { targets: [target('x', 'out', { authorizationContext: ['admin'] })] },
    /cannot be in an "authorizationContext"/,
  ],
  [{ targets: Array(51).fill(target('x', 'out')) }, /up to 50/],
  [{ connectionType: 'amqp-10' }, /only the connection types/],
  [{ connectionType: 'kafka' }, /needs "bootstrapServers"/],
  [{ uri: 'ssl://127.0.0.1:1', ca: 'not a certificate' }, /must be in PEM/],
  [{ sshTunnel: { enabled: true } }, /no SSH tunnels/],
])('refusal %# names its cause', async (fields, message) => {
  const valid = { connectionType: 'mqtt', uri: 'tcp://127.0.0.1:1', targets: [target('x', 'out')] };
  const { status, body } = await admin.post(ALL, { ...valid, ...fields });
  expect([status, body.message]).toEqual([400, expect.stringMatching(message)]);
});

describe('a target', () => {
  test('waits out failures and a wrong login, shows its lag, and then sends all in order', async () => {
    const receiver = await startReceiver(401);
    const connection = await connect(admin, 'slow', push(receiver.origin, target('slow', 'POST:/in')));
    for (const count of [1, 2, 3]) await write('slow:a', count);
    await expect.poll(async () => (await connection.status()).targetStatus[0].lagMs).toBeGreaterThan(1000);
    expect(await connection.summary()).toMatchObject({ state: 'failed', problem: 'Not sent: Status 401' });
    expect((await admin.get('/metrics')).text).toMatch(
      /^twinseal_connection_lag_seconds\{connection="slow"\} [1-9]/m,
    );

    receiver.requests.length = 0;
    receiver.status = 200;
    await expect.poll(() => countsIn(receiver.bodies())).toEqual([1, 2, 3]);
    await expect.poll(connection.summary).toMatchObject({ state: 'open', lagMs: 0, lastHour: { sent: 3 } });
  });

  test('resumes after being closed or changed, can skip its backlog, and leaves no cursor', async () => {
    const receiver = await startReceiver();
    const connection = await connect(admin, 'paused', push(receiver.origin, target('paused', 'POST:/in')));
    await connection.command('closeConnection');
    await write('paused:a', 1);
    await server.restart();
    await admin.put(connection.path, {
      ...push(receiver.origin, target('paused', 'POST:/new')),
      connectionStatus: 'open',
    });
    await expect.poll(() => receiver.requests.map(({ url }) => url)).toEqual(['/new']);
    await expect.poll(connection.summary).toMatchObject({ lastHour: { sent: 1 } });

    await connection.command('closeConnection');
    await write('paused:a', 2);
    await connection.command('twinseal.commands:skipBacklog');
    await connection.command('openConnection');
    await write('paused:a', 3);
    await expect.poll(() => countsIn(receiver.bodies())).toEqual([1, 3]);
    expect(connectionCursors()).toHaveLength(1);
    await admin.delete(connection.path);
    expect(connectionCursors()).toEqual([]);
  });

  test.skipIf(process.env.TEST_POSTGRES_URL)(
    'says so when the feed no longer reaches back, and goes on',
    async () => {
      const receiver = await startReceiver();
      const connection = await connect(admin, 'late', push(receiver.origin, target('late', 'POST:/in')));
      await connection.command('closeConnection');
      const [[name, position]] = connectionCursors();
      // Without the cursor a checkpoint trims the journal, as it does when the journal is too large.
      await server.parts.changes.forget(name);
      for (const count of [1, 2]) await write('late:a', count);
      await server.parts.data.database.write([
        { sql: 'DELETE FROM journal WHERE seq = ?', params: [position + 1] },
      ]);
      await server.restart();
      await server.parts.data.transact((transaction) => transaction.write(cursors, name, position));
      await connection.command('openConnection');
      await write('late:a', 3);
      await expect.poll(() => countsIn(receiver.bodies()).at(-1)).toBe(3);
      expect(await connection.log()).toContainEqual(expect.stringMatching(/^Changes were lost/));
      expect((await connection.summary()).lostAt).toBeGreaterThan(0);
      await connection.command('resetConnectionMetrics');
      expect(await connection.summary()).not.toHaveProperty('lostAt');
    },
  );

  test("keeps a thing's name from changing the request", async () => {
    const receiver = await startReceiver(410);
    const headerMapping = { 'x-name': '{{ thing:name }}', 'content-type': 'application/json' };
    const address = 'PUT:/things/{{ thing:name }}/state?of={{ thing:name }}';
    const connection = await connect(
      admin,
      'names',
      push(receiver.origin, target('names', address, { headerMapping })),
    );
    for (const name of ['..', 'a?b=1&c #日']) await write(`names:${name}`, 1);
    await expect.poll(connection.log).toContain('Dropped: Status 410');
    await expect.poll(connection.summary).toHaveProperty('lostAt');
    const escaped = 'a%3Fb%3D1%26c%20%23%E6%97%A5';
    expect(receiver.requests).toMatchObject([
      {
        url: `/things/${escaped}/state?of=${escaped}`,
        headers: { 'x-name': 'a?b=1&c #%E6%97%A5', 'content-type': 'application/json' },
      },
    ]);
    expect(await connection.log()).toContain('Dropped: its address has . or .. in its path.');
  });

  test('waits while every address is turned down, and gives up on a thing that alone is', async () => {
    const receiver = await startReceiver(404);
    const address = 'PUT:/{{ thing:name }}';
    const connection = await connect(admin, 'picky', push(receiver.origin, target('picky', address)));
    const urls = () => receiver.requests.map(({ url }) => url);
    for (const name of ['a', 'b']) await write(`picky:${name}`, 1);
    await expect.poll(() => urls().filter((url) => url === '/b').length).toBeGreaterThan(2);
    expect(await connection.summary()).toMatchObject({ state: 'failed', problem: 'Not sent: Status 404' });
    receiver.status = 200;
    await expect.poll(connection.summary).toMatchObject({ state: 'open', lagMs: 0 });
    expect(await connection.summary()).not.toHaveProperty('lostAt');

    receiver.statusAt = { '/bad': 403 };
    await write('picky:bad', 1);
    await expect.poll(urls).toContain('/bad');
    await write('picky:good', 1);
    await expect
      .poll(connection.summary)
      .toMatchObject({ state: 'open', lagMs: 0, lostAt: expect.any(Number) });
    expect(urls().filter((url) => url === '/good')).toHaveLength(1);
  });

  test('drops only the lines that are refused', async () => {
    const receiver = await startReceiver(204);
    const lines = target('lines', 'POST:/write', { payloadMapping: ['LineProtocol'] });
    const connection = await connect(admin, 'lines', push(receiver.origin, lines));
    await connection.command('closeConnection');
    for (const name of 'abcd')
      await admin.put(`/api/2/things/lines:${name}`, { features: { m: { properties: { v: 1 } } } });
    receiver.next.push([400], [400], [204], [400]);
    await connection.command('openConnection');
    await expect.poll(connection.summary).toMatchObject({ lastHour: { sent: 3, failed: 1 } });
    expect(receiver.requests.map(({ body }) => body.match(/(?<=lines:)\w/g).join(''))).toEqual([
      'abcd',
      'ab',
      'a',
      'b',
      'cd',
    ]);
  });

  test('gets a token by OAuth, and a new one when that is refused', async () => {
    const [receiver, issuer] = [await startReceiver(), await startReceiver()];
    for (const token of ['first', 'second'])
      issuer.next.push([200, {}, JSON.stringify({ access_token: token })]);
    receiver.next.push([401]);
    const login = {
      tokenEndpoint: issuer.url,
      clientId: 'plant',
      clientSecret: 'a&b',
      requestedScopes: 'write',
    };
    const credentials = { type: 'oauth-client-credentials', ...login };
    await connect(admin, 'oauth', { ...push(receiver.origin, target('oauth', 'POST:/in')), credentials });
    await write('oauth:a', 1);
    await expect
      .poll(() => receiver.requests.map(({ headers }) => headers.authorization))
      .toEqual(['Bearer first', 'Bearer second']);
    expect(issuer.requests[0].body).toBe(
      'grant_type=client_credentials&client_id=plant&client_secret=a%26b&scope=write',
    );
  });

  test('sends readings with their time of measurement, late ones too, as far as its subjects may read', async () => {
    const receiver = await startReceiver();
    const device = await online(await register(server, 'air:one'));
    await grant(server, 'air:one', 'erp', { 'thing:/features/climate': ['READ'] });
    const reader = { authorizationContext: ['local:erp'], payloadMapping: ['PlainJson'] };
    await connect(admin, 'air', push(receiver.origin, target('air', 'POST:/in', reader)));
    await device.report({ door: { code: 1234 } });
    await device.report({ climate: { temperature: 21.5, humidity: Number.NaN }, door: { code: 99 } });
    await device.flush();
    const late = {
      patch: { climate: { temperature: 3 } },
      takenAt: Date.UTC(2024, 0, 2),
      uncertaintyMs: 500,
    };
    await server.parts.data.transact((transaction) =>
      applyLogged(transaction, findThing(transaction, 'air:one'), late),
    );
    await admin.put('/api/2/things/air:one/features/climate/properties/temperature', 99);

    const reading = (origin: string, timing: string, climate: object, more = {}) => ({
      thingId: 'air:one',
      time: expect.any(String),
      timing,
      origin,
      values: { climate },
      ...more,
    });
    await expect
      .poll(receiver.bodies)
      .toEqual([
        reading('sealed', 'device', { temperature: 21.5, humidity: null }),
        reading(
          'sealed',
          'estimated',
          { temperature: 3 },
          { time: '2024-01-02T00:00:00.000Z', uncertaintyMs: 500 },
        ),
        reading('user', 'arrival', { temperature: 99 }),
      ]);
  });
});

describe.runIf(needs('mosquitto'))('over MQTT', () => {
  let broker: BrokerProcess;
  beforeAll(async () => {
    broker = await startMosquitto();
  });
  afterAll(() => broker.stop());

  const over = (connectionType: string, more: object) => ({ connectionType, uri: broker.url, ...more });
  const read = (path: string) => async () => (await admin.get(`/api/2/things/${path}`)).body;

  test.each(['mqtt', 'mqtt-5'])(
    '%s: no name of a thing makes the broker hang up, at any QoS',
    async (type) => {
      const { heard } = await listen(broker.url, `${type}/#`);
      const namespace = type.replace('-', '');
      const headerMapping = { name: '{{ thing:name }}' };
      const targets = [0, 1, 2].map((qos) =>
        target(namespace, `${type}/${qos}/{{ thing:name }}`, { qos, headerMapping }),
      );
      const connection = await connect(admin, namespace, over(type, { targets }));
      await write(`${namespace}:a+#\uffff`, 0);
      await Promise.all(Array.from({ length: 60 }, (_, count) => write(`${namespace}:t${count}`, count)));
      await expect.poll(() => heard.length).toBe(3 * 61);
      expect(heard.map(({ topic }) => topic)).toContain(`${type}/1/a%2B%23%EF%BF%BF`);
      expect(await connection.log()).toEqual(['Connected.']);
    },
  );

  test('plain JSON makes a thing and its values, which are marked as not sealed', async () => {
    const peer = await listen(broker.url, 'plain/out');
    const thingId = 'plain:{{ source:level-2 }}';
    const values = {
      'climate/temperature': 'AM2301/Temperature',
      'power/first': 'ENERGY/Power/0',
      wifi: 'Wifi',
    };
    const mappingDefinitions = {
      create: {
        mappingEngine: 'ImplicitThingCreation',
        options: { thing: { thingId, attributes: { by: 'mqtt' } } },
      },
      tasmota: { mappingEngine: 'PlainJson', options: { thingId, values } },
    };
    await peer.publish('tele/old/SENSOR', '{"AM2301":{"Temperature":1}}', { retain: true });
    const sources = [source('tele/+/SENSOR', { payloadMapping: ['create', 'tasmota'] })];
    const connection = await connect(admin, 'tasmota', over('mqtt', { sources, mappingDefinitions }));
    const targets = [target('plain', 'plain/out', { payloadMapping: ['PlainJson'] })];
    await connect(admin, 'onward', over('mqtt', { targets }));

    await peer.publish(
      'tele/shed/SENSOR',
      '{"AM2301":{"Temperature":20.5},"ENERGY":{"Power":[7,8]},"Wifi":{"RSSI":70}}',
    );
    for (const text of ['{"AM2301":{"Temperature":null}}', 'Online', `"${'x'.repeat(3_000_000)}"`])
      await peer.publish('tele/shed/SENSOR', text);
    await peer.publish('tele/shed/SENSOR', '{"AM2301":{"Temperature":21},"Wifi":{"RSSI":null}}');
    await expect.poll(read('plain:shed/features')).toEqual({
      climate: { properties: { temperature: 21 } },
      power: { properties: { first: 7 } },
      wifi: { properties: { RSSI: 70 } },
    });
    await expect.poll(() => peer.json().map(({ origin }) => origin)).toEqual(['connection', 'connection']);
    expect((await admin.get('/api/2/things/plain:old')).status).toBe(404);
    const { dropped, other } = (await connection.metrics()).inbound;
    expect([dropped.success.PT1H, other.failure.PT1H]).toEqual([1, 0]);
    expect((await connection.log()).join()).toMatch(
      /none of the fields.*not valid JSON.*at most 524288 bytes/,
    );
  });

  test('plain JSON keeps its own time, which no other writer can give', async () => {
    const peer = await listen(broker.url, 'nothing');
    await write('timed:a', 0);
    const options = { thingId: 'timed:{{ payload:id }}', values: { 'meter/total': 'kWh' }, time: 'at' };
    const mappingDefinitions = { meter: { mappingEngine: 'PlainJson', options } };
    await connect(
      admin,
      'timed',
      over('mqtt', { mappingDefinitions, sources: [source('timed', { payloadMapping: ['meter'] })] }),
    );
    const start = Math.floor(Date.now() / 1000) * 1000 - 600_000;
    const times = [
      start / 1000,
      start + 1000,
      new Date(start + 2000).toISOString(),
      '2024-01-01T10:00:00',
      12,
    ];
    for (const [kWh, at] of times.entries())
      await peer.publish('timed', JSON.stringify({ id: 'a', kWh, at }));
    await expect.poll(read('timed:a/features/meter/properties/total')).toBe(4);
    await admin.put('/api/2/things/timed:a/features/meter/properties/total', 5, {
      'twinseal-taken-at': times[2],
    });
    const { points } = (await admin.get('/api/fleet/history/timed:a/meter/total')).body;
    const ages = points.map(([time, value]) => [time < start + 60_000 ? time - start : 'now', value]);
    expect(ages).toEqual([
      [0, 0],
      [1000, 1],
      [2000, 2],
      ['now', 4],
      ['now', 5],
    ]);
  });

  test.runIf(needs('openssl'))(
    'over TLS it trusts only the given authority, and shows its own certificate',
    async () => {
      const [certFile, keyFile] = ['cert.pem', 'key.pem'].map((name) => join(server.settings.dataDir, name));
      const request =
        'req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
      execFileSync('openssl', [...request.split(' '), '-out', certFile, '-keyout', keyFile], {
        stdio: 'ignore',
      });
      const [cert, key] = [certFile, keyFile].map((file) => readFileSync(file, 'utf8'));
      const port = await freePort();
      const secure = await startMosquitto(
        `listener ${port} 127.0.0.1\ncafile ${certFile}\ncertfile ${certFile}\nkeyfile ${keyFile}\nrequire_certificate true`,
      );
      const https = await startReceiver(200, { cert, key });
      const outcome = async (definition: object) => {
        const { status, body } = await admin.post(`${ALL}?dry-run=true`, definition);
        return body?.message ?? status;
      };
      const credentials = { type: 'client-cert', cert, key };
      const mqtt = over('mqtt', { uri: `ssl://127.0.0.1:${port}`, targets: [target('tls', 'out')] });
      for (const definition of [mqtt, push(https.origin, target('tls', 'POST:/in'))]) {
        expect(await outcome({ ...definition, credentials })).toMatch(/SELF_SIGNED/);
        expect(await outcome({ ...definition, credentials, ca: cert })).toBe(200);
        expect(await outcome({ ...definition, credentials, validateCertificates: false })).toBe(200);
      }
      expect(await outcome({ ...mqtt, ca: cert })).toMatch(/^The test failed/);
      await secure.stop();
    },
  );

  test('a test takes no message from a shared subscription', async () => {
    const logged = await startMosquitto('log_type subscribe');
    const definition = over('mqtt', { uri: logged.url, sources: [source('$share/group/in')] });
    expect((await admin.post(`${ALL}?dry-run=true`, definition)).status).toBe(200);
    await logged.stop();
    expect(logged.process.stderr).toMatch(/ 1 in$/m);
  });

  test('no header of a command holds up a source or a target', async () => {
    const [peer, receiver] = [await listen(broker.url, 'nothing'), await startReceiver()];
    await write('odd:a', 0);
    await connect(admin, 'odd-in', over('mqtt', { sources: [source('$share/group/odd')] }));
    await connect(admin, 'odd-out', push(receiver.origin, target('odd', 'POST:/in')));
    const headers = { 'correlation-id': `${'x'.repeat(255)}😀` };
    await peer.publish('odd', setAttribute('odd:a', 'count', 0, headers));
    // More than the broker sends without a confirmation.
    for (let count = 1; count <= 25; count++)
      await peer.publish('odd', setAttribute('odd:a', 'count', count, { 'requested-acks': ['nobody'] }));
    await expect.poll(() => receiver.requests).toHaveLength(26);
    expect(receiver.requests[0].headers['correlation-id']).toBe('x'.repeat(255));
  });

  test('what the broker kept while the server was away is carried out in order, and once', async () => {
    const peer = await listen(broker.url, 'nothing');
    await write('away:a', 0);
    await connect(admin, 'away', over('mqtt-5', { sources: [source('away/in')] }));
    await server.restart({}, async () => {
      for (let count = 1; count <= 50; count++)
        await peer.publish('away/in', setAttribute('away:a', 'count', count));
    });
    await expect
      .poll(read('away:a?fields=attributes,_revision'))
      .toEqual({ attributes: { count: 50 }, _revision: 51 });
    await server.restart();
    await peer.publish('away/in', setAttribute('away:a', 'last', true));
    await expect
      .poll(read('away:a?fields=attributes/last,_revision'))
      .toEqual({ attributes: { last: true }, _revision: 52 });
  });

  test('a source that hears its own replies answers none of them, and subjects can come from the topic', async () => {
    const peer = await listen(broker.url, 'loop/replies');
    await write('loop:a', 0);
    const looping = source('loop/+', {
      authorizationContext: ['local:{{ source:level-2 }}'],
      replyTarget: { address: 'loop/replies' },
    });
    const connection = await connect(admin, 'loop', over('mqtt', { sources: [looping] }));
    for (const user of ['stranger', 'admin'])
      await peer.publish(`loop/${user}`, setAttribute('loop:a', 'by', user));
    const consumed = async () => (await connection.metrics()).inbound.consumed.success.PT1H;
    await expect.poll(consumed).toBe(4);
    await peer.publish('loop/replies', '"no frame"');
    await peer.publish('loop/admin', setAttribute('loop:a', 'by', 'nobody'));
    await expect.poll(consumed).toBe(7);
    await expect
      .poll(() => peer.json().map((frame) => frame.status ?? frame))
      .toEqual([403, 201, 'no frame', 204]);
  });

  test('a message goes out raw, and its answer comes back through a source', async () => {
    const peer = await listen(broker.url, 'raw/ask', { protocolVersion: 5 });
    peer.client.on('message', (_topic, payload, { properties: { correlationData, userProperties } }) => {
      const properties = {
        correlationData,
        contentType: 'text/plain',
        userProperties: { ...userProperties, status: '200' },
      };
      void peer.publish('raw/answer', `${payload} to you`, { properties });
    });
    await write('raw:a', 0);
    const raw = { payloadMapping: ['RawMessage'] };
    const targets = [target('raw', 'raw/ask', { ...raw, topics: ['_/_/things/live/messages'] })];
    await connect(admin, 'raw', over('mqtt-5', { targets, sources: [source('raw/answer', raw)] }));
    const answer = await admin.post('/api/2/things/raw:a/inbox/messages/greet', 'hello', {
      'content-type': 'text/plain',
    });
    expect([answer.status, answer.text]).toEqual([200, 'hello to you']);
  });
});
