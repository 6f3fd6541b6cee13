import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { startMosquitto } from '../support/brokers.ts';
import { until } from '../support/processes.ts';
import { startServerProcess } from '../support/server.ts';
import { needs } from '../support/tools.ts';
import { startWorkload } from './workload.ts';

const kills = Number(process.env.KILLS ?? 3);

test(`${kills} kills under load lose nothing and double nothing`, {
  timeout: 120_000 + kills * 30_000,
}, async () => {
  const server = await startServerProcess();
  const workload = await startWorkload(() => [server], 8);
  await workload.progress();
  for (const writes of fc.sample(fc.noBias(fc.nat(600)), { seed: 11, numRuns: kills })) {
    const goal = workload.confirmedWrites.length + writes;
    await until(`${writes} more writes`, () => workload.confirmedWrites.length >= goal);
    await server.restart('SIGKILL');
    // Some kills are meant to land in the middle of recovery.
    if (writes % 4 === 0) await workload.progress();
  }
  await workload.progress();
  console.info(`After ${kills} kills:`, await workload.finishAndVerify());
});

describe.runIf(needs('mosquitto'))('an outside broker', () => {
  test('can be killed under load', async () => {
    const broker = await startMosquitto();
    const server = await startServerProcess({ TWINSEAL_BROKER_URL: broker.url });
    const workload = await startWorkload(() => [server], 4);
    for (let round = 0; round < 2; round++) {
      await workload.progress();
      await broker.stop('SIGKILL');
      await broker.start();
    }
    await workload.progress();
    await workload.finishAndVerify();
  });
});

describe.runIf(needs('prlimit'))('a disk that takes no more', () => {
  test('refuses writes, keeps answering reads, and recovers by itself', async () => {
    const server = await startServerProcess();
    const limitFiles = (bytes: string) =>
      execFileSync('prlimit', [`--pid=${server.process.child.pid}`, `--fsize=${bytes}:`]);
    const workload = await startWorkload(() => [server], 4);
    await workload.progress();

    limitFiles('1');
    await expect
      .poll(async () => (await server.admin.put('/api/2/things/load:late', {})).body?.error)
      .toMatch(/^storage:/);
    const [confirmed, failed] = [workload.confirmedWrites.length, workload.failedWrites.length];
    await until('more refused writes', () => workload.failedWrites.length >= failed + 12);
    expect(workload.confirmedWrites.length).toBeLessThanOrEqual(confirmed + 3);
    expect((await server.admin.get('/api/2/things/load:panel')).status).toBe(200);

    limitFiles('unlimited');
    await workload.progress();
    await server.restart('SIGKILL');
    await workload.finishAndVerify();
  });
});
