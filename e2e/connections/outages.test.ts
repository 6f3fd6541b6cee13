import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  connect,
  connectionAt,
  listen,
  setAttribute,
  source,
  target,
} from '../../apps/twin-server/test/connections/support.ts';
import { startDevice } from '../link/support.ts';
import { startMosquitto } from '../support/brokers.ts';
import { startInflux } from '../support/influx.ts';
import { startPostgres } from '../support/postgres.ts';
import { type ServerProcess, startServerProcess } from '../support/server.ts';
import { needs } from '../support/tools.ts';
import { countIn, countUp, expectAllInOrder } from './support.ts';

const PLAIN = { payloadMapping: ['PlainJson'] };
const things = (namespace: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${namespace}:t${index}`);

describe('on one server', () => {
  let server: ServerProcess;
  beforeAll(async () => {
    server = await startServerProcess();
  });
  afterAll(() => server.stop());

  test.runIf(needs('mosquitto'))(
    'nothing is lost when Mosquitto is killed, and then the server',
    async () => {
      const broker = await startMosquitto();
      // At QoS 0 the broker passes a message on before it confirms it, so its death loses none that it has confirmed.
      const subscriber = await listen(broker.url, 'out/#', {}, 0);
      const targets = [target('killed', 'out/{{ thing:name }}', PLAIN)];
      const connection = await connect(server.admin, 'killed', {
        connectionType: 'mqtt',
        uri: broker.url,
        targets,
      });
      const writers = countUp(() => server, things('killed', 3));
      await writers.advance(10);
      await broker.stop('SIGKILL');
      await writers.advance(10);
      await expect.poll(connection.summary).toMatchObject({ state: 'failed' });

      // The server stands still until the subscriber is back.
      server.process.child.kill('SIGSTOP');
      await broker.start();
      await expect.poll(() => subscriber.client.connected).toBe(true);
      await subscriber.client.subscribeAsync('another');
      server.process.child.kill('SIGCONT');
      await expect.poll(connection.summary).toMatchObject({ state: 'open' });
      await writers.advance(10);
      await server.restart('SIGKILL');
      await writers.advance(10);
      await expectAllInOrder(() => subscriber.heard.map(({ text }) => countIn(text)), await writers.stop());
      await broker.stop();
    },
  );

  test.runIf(needs('influxd'))(
    'readings reach a killed InfluxDB at the times at which they were taken',
    async () => {
      const influx = await startInflux();
      const { bundle } = await server.register('farm:north house');
      await server.admin.put('/api/2/things/farm:north house/attributes/crop', 'basil, red');
      const device = await startDevice(bundle);
      const lines = { payloadMapping: ['LineProtocol'] };
      const targets = [target('farm', 'POST:/write?db=farm', lines, '&extraFields=attributes/crop')];
      const definition = { connectionType: 'http-push', uri: influx.url, targets };
      const trial = () => server.admin.post('/api/2/connections?dry-run=true', definition);
      expect((await trial()).body.message).toBe('The test failed: Status 404');
      await influx.query('CREATE DATABASE farm');
      expect((await trial()).status).toBe(200);
      const connection = await connect(server.admin, 'grafana', definition);

      for (let count = 0; count < 40; count++) {
        await device.report({
          climate: { temperature: count / 2, fan: count % 2 === 0, note: `"${count}"\\` },
        });
        await device.flush();
        if (count === 20) await influx.kill();
      }
      await expect.poll(connection.summary).toMatchObject({ state: 'failed' });
      await influx.start();
      await connection.command('openConnection');

      const history = await server.admin.get('/api/fleet/history/farm:north house/climate/temperature');
      expect(history.body.points).toHaveLength(40);
      const rows = history.body.points.map(([time], count) => [
        time,
        count / 2,
        count % 2 === 0,
        `"${count}"\\`,
      ]);
      // Of readings in one millisecond, InfluxDB keeps the last.
      await expect
        .poll(() => influx.query('SELECT temperature, fan, note FROM farm..climate GROUP BY *'))
        .toEqual([
          {
            name: 'climate',
            tags: { thing: 'farm:north house', origin: 'sealed', crop: 'basil, red' },
            columns: ['time', 'temperature', 'fan', 'note'],
            values: rows.filter(([time], index) => time !== rows[index + 1]?.[0]),
          },
        ]);
      await influx.kill();
    },
  );
});

test.runIf(needs('initdb') && needs('mosquitto'))(
  'two servers send each change once and read a source once, and one takes over from the other',
  async () => {
    const [postgres, broker] = await Promise.all([startPostgres(), startMosquitto()]);
    const environment = {
      TWINSEAL_MASTER_KEY: 'k'.repeat(32),
      TWINSEAL_BROKER_URL: broker.url,
      TWINSEAL_DATABASE_URL: await postgres.createDatabase(),
    };
    const servers = await Promise.all([startServerProcess(environment), startServerProcess(environment)]);
    const peer = await listen(broker.url, 'out/#');
    const received = () => peer.heard.map(({ text }) => countIn(text));
    await servers[0].admin.put('/api/2/things/pair:in', {});
    const definition = { sources: [source('in')], targets: [target('pair', 'out/{{ thing:name }}', PLAIN)] };
    await connect(servers[0].admin, 'pair', { connectionType: 'mqtt-5', uri: broker.url, ...definition });
    const connection = connectionAt(servers[1].admin, 'pair');
    await expect
      .poll(async () => (await connection.status()).clientStatus)
      .toMatchObject([{ status: 'open' }, { status: 'open' }]);

    const calm = countUp(() => servers[0], things('pair', 8));
    await calm.advance(5);
    const last = await calm.stop();
    await expectAllInOrder(received, last);
    const written = Object.values(last).reduce((sum, count) => sum + count);
    expect(received()).toHaveLength(written);
    await expect.poll(async () => (await connection.metrics()).outbound.published.success.PT1H).toBe(written);

    const { client } = (await connection.status()).sourceStatus[0];
    const owner = servers.find(({ process }) => client.endsWith(`:${process.child.pid}`));
    const survivor = servers.find((each) => each !== owner);
    const twin = async () =>
      (await survivor.admin.get('/api/2/things/pair:in?fields=attributes,_revision')).body;
    await peer.publish('in', setAttribute('pair:in', 'first', 1));
    await expect.poll(twin).toEqual({ attributes: { first: 1 }, _revision: 2 });

    const rough = countUp(() => survivor, things('pair', 16).slice(8));
    await rough.advance(5);
    await owner.stop('SIGKILL');
    await peer.publish('in', setAttribute('pair:in', 'second', 2));
    await rough.advance(10);
    await expectAllInOrder(received, await rough.stop());
    await expect.poll(twin).toEqual({ attributes: { first: 1, second: 2 }, _revision: 3 });
    await survivor.stop();
    await Promise.all([postgres.stop(), broker.stop()]);
  },
);
