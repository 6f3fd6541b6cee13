import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { connectDevice } from '@twinseal/device';
import { describe, expect, type TestContext, test } from 'vitest';
import { temporaryFolder } from '../support/processes.ts';
import { startServerProcess } from '../support/server.ts';

const [HOUR, YEAR] = [3_600_000, 365 * 86_400_000];
const THING = '/api/2/things/clock:live';

/** A server with a device that reports, one with a waiting command, a login, a vendor's grant and a silence rule. */
async function startSite({ onTestFinished }: TestContext) {
  const file = join(temporaryFolder(), 'shift');
  writeFileSync(file, '0');
  const preload = pathToFileURL(join(import.meta.dirname, 'stepping-clock.mjs'));
  const server = await startServerProcess({ NODE_OPTIONS: `--import=${preload}`, CLOCK_SHIFT_FILE: file });
  onTestFinished(() => server.stop());
  const { admin } = server;
  const read = async (path: string) => (await admin.get(`/api/fleet/${path}`)).body;
  const [{ path }] = await Promise.all([
    server.register('clock:live'),
    server.register('clock:away'),
    server.addUser('vendor'),
  ]);
  await admin.post('/api/fleet/things/clock:live/vendors', {
    user: 'vendor',
    features: ['air'],
    until: Date.now() + 48 * HOUR,
  });
  const device = await connectDevice(path);
  onTestFinished(() => device.close());
  let reported = 0;
  async function report(): Promise<void> {
    await device.report({ air: { count: ++reported } });
    await device.flush();
  }
  while (reported < 20) await report();
  const audited = (await read('audit')).items.length;

  return {
    server,
    read,
    report,
    shiftFile: file,
    shift(ms: number): void {
      writeFileSync(file, String(ms));
      server.process.child.kill('SIGUSR2');
    },
    /** Keeps the device talking, and checks throughout that it is online. */
    async liveFor(ms: number): Promise<void> {
      for (const end = performance.now() + ms; performance.now() < end; await sleep(250)) {
        expect((await read('devices/clock:live')).status).toBe('online');
        await report();
      }
    },
    async expectNothingLost(): Promise<void> {
      expect((await read('history/clock:live/air/count')).points).toHaveLength(reported);
      expect((await read('audit')).items.length).toBeGreaterThanOrEqual(audited);
      for (const revision of [5, reported]) {
        expect((await admin.get(`${THING}?at-historical-revision=${revision}`)).status).toBe(200);
      }
      expect((await admin.get('/api/2/policies/clock:live')).text).toContain('local:vendor');
    },
  };
}

describe.concurrent('a server whose wall clock is wrong', () => {
  test.for([
    ['a year ahead', YEAR],
    ['an hour back', -HOUR],
  ] as const)(
    'loses, raises and delays nothing when it is set %s for good',
    { timeout: 180_000 },
    async ([, ms], context) => {
      const site = await startSite(context);
      const { admin } = site.server;
      const silence = (name: string, forSeconds: number) =>
        admin.post('/api/fleet/alert-rules', { name, condition: { type: 'silence', forSeconds } });
      await silence('Half an hour', 1800);
      await admin.post('/api/fleet/devices/clock:away/commands', { subject: 'wake', timeoutMs: HOUR / 2 });

      site.shift(ms);
      await site.liveFor(2000);
      await site.expectNothingLost();
      // It follows the step after a minute, which is also when it first deletes by age.
      while (!site.server.process.stderr.includes('the server follows it')) {
        expect((await site.read('devices/clock:live')).status).toBe('online');
        await sleep(500);
      }
      expect((await site.read('devices/clock:live')).status).toBe('online');
      await silence('Half a minute', 30);
      await context.expect
        .poll(async () => (await site.read('alerts')).items)
        .toMatchObject([{ ruleName: 'Half a minute' }]);
      await site.liveFor(1000);
      expect((await site.read('devices/clock:live')).lastSeen - Date.now()).toBeCloseTo(ms, -5);
      await context.expect
        .poll(async () => (await site.read('alerts')).items)
        .toMatchObject([{ reason: 'recovered' }]);
      expect((await site.read('devices/clock:away/commands')).items).toMatchObject([{ state: 'queued' }]);
      await site.expectNothingLost();
    },
  );

  test('loses nothing when it starts a year ahead, and is right again as soon as the clock is', {
    timeout: 180_000,
  }, async (context) => {
    const site = await startSite(context);
    await site.server.stop();
    writeFileSync(site.shiftFile, String(YEAR));
    await site.server.start();
    await site.expectNothingLost();
    // Past the first round of deleting by age.
    await sleep(65_000);
    await site.expectNothingLost();
    site.shift(0);
    await context.expect.poll(() => site.server.process.stderr).toContain('the server follows it');
    await site.report();
    expect((await site.read('devices/clock:live')).lastSeen - Date.now()).toBeCloseTo(0, -5);
    await site.expectNothingLost();
  });
});
