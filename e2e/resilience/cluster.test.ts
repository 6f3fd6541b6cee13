import { beforeAll, describe, expect, test } from 'vitest';
import { startMosquitto, startNatsCluster } from '../support/brokers.ts';
import { type Postgres, startPostgres } from '../support/postgres.ts';
import { startServerProcess } from '../support/server.ts';
import { needs } from '../support/tools.ts';
import { startCrowd } from './crowd.ts';
import { startWorkload } from './workload.ts';

describe.runIf(needs('initdb') && needs('mosquitto') && needs('nats-server'))('three servers', () => {
  let postgres: Postgres;
  beforeAll(async () => {
    postgres = await startPostgres();
    return postgres.stop;
  });

  async function startServers(brokerUrls: string[]) {
    const shared = {
      TWINSEAL_DATABASE_URL: await postgres.createDatabase(),
      TWINSEAL_MASTER_KEY: 'k'.repeat(40),
    };
    return Promise.all(
      [0, 1, 2].map((index) =>
        startServerProcess({ ...shared, TWINSEAL_BROKER_URL: brokerUrls[index % brokerUrls.length] }),
      ),
    );
  }

  async function timed(event: string, recovery: () => Promise<unknown>) {
    const start = performance.now();
    await recovery();
    console.info(
      `Every device was served again ${((performance.now() - start) / 1000).toFixed(1)} s after ${event}.`,
    );
  }

  test('with a thousand devices survive a kill, a freeze and a restart of PostgreSQL', async () => {
    const broker = await startMosquitto();
    const [first, second, third] = await startServers([broker.url]);
    let serving = [first, second, third];
    const crowd = await startCrowd(first, broker.port, 1000);
    const workload = await startWorkload(() => serving, 12);
    const progress = () => Promise.all([crowd.progress(), workload.progress()]);
    await progress();

    serving = [second, third];
    await first.stop('SIGKILL');
    await timed('a kill', progress);
    await first.start();

    serving = [first, third];
    await progress();
    second.process.child.kill('SIGSTOP');
    await timed('a freeze', progress);
    second.process.child.kill('SIGCONT');
    serving = [first, second, third];
    await progress();

    await postgres.stop();
    expect((await first.admin.put('/api/2/things/load:refused', {})).status).toBe(503);
    await postgres.start();
    await timed('PostgreSQL came back', progress);
    await workload.finishAndVerify();
    await crowd.finishAndVerify(serving);
    await Promise.all(serving.map((server) => server.stop()));
  });

  test('on a NATS cluster stream every event and survive a kill', async () => {
    const urls = (await startNatsCluster()).map(({ url }) => url);
    let serving = await startServers(urls);
    const workload = await startWorkload(() => serving, 12, urls);
    await workload.progress();

    const stream = await fetch(`${serving[0].url}/api/2/things`, {
      headers: { ...serving[0].admin.headers, accept: 'text/event-stream' },
    });
    const heard = new Set();
    for await (const text of stream.body.pipeThrough(new TextDecoderStream())) {
      for (const [thingId] of text.matchAll(/load:sensor\d+(?=")/g)) heard.add(thingId);
      if (heard.size === 12) break;
    }
    expect(heard.size).toBe(12);

    const [victim] = serving;
    serving = serving.slice(1);
    await victim.stop('SIGKILL');
    await timed('a kill, on NATS', workload.progress);
    await workload.finishAndVerify();
  });
});
