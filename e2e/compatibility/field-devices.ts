// What devices store from version 2 on: a log of readings, a crash, a pinned release key and an update.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeKey, publish, ROLLOUTS } from '../../apps/twin-server/test/updates/maker.ts';
import { runFirmware, untilSaid } from '../firmware/support.ts';
import { freePort, ROOT, type Running, run, temporaryFolder, until } from '../support/processes.ts';
import type { ServerProcess } from '../support/server.ts';
import { connectTo } from './set.ts';
import type { Site } from './site.ts';

export const KINDS = ['node', 'posix'] as const;
export type Kind = (typeof KINDS)[number];
/** Each device delivered the counts below `DELIVERED`, and holds the rest of those below `COUNTED`. */
export const [DELIVERED, COUNTED] = [3, 8];

const COUNTER = join(ROOT, 'e2e/field/fixtures/counter');

/** Runs the counting device of the set's bundle `KIND.json`, against the broker at `url`. */
export function runCounter(
  kind: Kind,
  folder: string,
  url: string,
  first = 0,
  end = 0,
  flags: string[] = [],
) {
  const file = join(folder, `${kind}.json`);
  const bundle = JSON.parse(readFileSync(file, 'utf8'));
  writeFileSync(file, `${JSON.stringify({ ...bundle, broker: { ...bundle.broker, url } }, null, 2)}\n`);
  const counts = { FIRST: String(first), COUNT: String(end - first) };
  if (kind === 'posix') return runFirmware([file, '--app', `${COUNTER}.c`, ...flags], counts);
  const node = ['--import=tsx', '--conditions=twinseal-source', `${COUNTER}.ts`, file];
  return run(process.execPath, node, { cwd: ROOT, env: { ...process.env, ...counts } });
}

export async function addFieldDevices(site: Site, server: ServerProcess, folder: string): Promise<void> {
  const key = makeKey();
  const keyFile = join(folder, 'release.pub');
  writeFileSync(keyFile, key.pem);
  for (const [version, securityVersion] of [
    ['1.0', 1],
    ['2.0', 2],
  ] as const) {
    const image = Buffer.from(`The image of ${version}.\n`);
    await publish(server.admin, { key, board: 'node', version, securityVersion, image });
  }

  for (const kind of KINDS) {
    const thingId = `field:${kind}`;
    const { bundle } = await server.register(thingId, { siteId: 'oslo', typeId: 'freezer' });
    writeFileSync(join(folder, `${kind}.json`), JSON.stringify(bundle));
    const count = (url: string, first: number, end: number): Running =>
      runCounter(kind, folder, url, first, end, ['--release-key', keyFile]);

    if (kind === 'node') {
      const updates = {
        releaseKey: key.pem,
        folder: temporaryFolder(),
        stateFile: join(folder, 'node.json.update'),
      };
      const device = await connectTo(server, join(folder, 'node.json'), { updates });
      await site.call('POST', ROLLOUTS, { version: '2.0', select: { thingIds: [thingId] } });
      await until('the update', async () => {
        const { body } = await site.call('GET', `/api/fleet/devices/${thingId}/firmware`);
        return body.updates[0]?.state === 'installed';
      });
      await device.close();
    }

    const online = count(server.mqttUrl, 0, DELIVERED);
    await until('the first counts', async () => {
      const { body } = await site.call('GET', `/api/2/things/${thingId}`);
      return body.features?.counter?.properties.n === DELIVERED - 1;
    });
    await site.call('POST', `/api/fleet/devices/${thingId}/commands`, { subject: 'crash' });
    await online.exited;

    const offline = count(`mqtt://127.0.0.1:${await freePort()}`, DELIVERED, COUNTED);
    await untilSaid(offline, `Kept ${COUNTED - 1}.`);
    await offline.stop('SIGKILL');
  }
  // A Node crash's stack names the folders of the computer that it happened on.
  const crashFile = join(folder, 'node.json.crash');
  writeFileSync(crashFile, readFileSync(crashFile, 'utf8').replaceAll(ROOT, '/'));
}
