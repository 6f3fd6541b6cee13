// What devices store from version 2 on: a log of readings, a crash, and the record of their updates.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KEYS, makeKey, publish, ROLLOUTS } from '../../apps/twin-server/test/updates/maker.ts';
import { runFirmware, untilSaid } from '../firmware/support.ts';
import { freePort, ROOT, run, temporaryFolder, until } from '../support/processes.ts';
import { connectTo } from './set.ts';
import type { Site } from './site.ts';

export const KINDS = ['node', 'posix'] as const;
type Kind = (typeof KINDS)[number];
/** Each device delivered the counts below `DELIVERED`, and holds the rest of those below `COUNTED`. */
const DELIVERED = 3;
export const COUNTED = 8;

const COUNTER = join(ROOT, 'e2e/field/fixtures/counter');

/** Runs the counting device of the set's bundle `KIND.json`, against the broker at `url`. */
export function runCounter(kind: Kind, folder: string, url: string, first = 0, end = 0) {
  const file = join(folder, `${kind}.json`);
  const bundle = JSON.parse(readFileSync(file, 'utf8'));
  writeFileSync(file, `${JSON.stringify({ ...bundle, broker: { ...bundle.broker, url } }, null, 2)}\n`);
  const counts = { FIRST: String(first), COUNT: String(end - first) };
  if (kind === 'posix') {
    return runFirmware([file, '--app', `${COUNTER}.c`, '--release-key', join(folder, 'posix.pub')], counts);
  }
  const node = ['--import=tsx', '--conditions=twinseal-source', `${COUNTER}.ts`, file];
  return run(process.execPath, node, { cwd: ROOT, env: { ...process.env, ...counts } });
}

async function firmwareOf(site: Site, kind: Kind) {
  return (await site.call('GET', `/api/fleet/devices/field:${kind}/firmware`)).body;
}

/** Of two releases, the Node device gets the one with the higher security version. */
async function updateNodeDevice(site: Site, key: ReturnType<typeof makeKey>): Promise<void> {
  const { server, folder } = site;
  for (const securityVersion of [1, 2]) {
    const [version, image] = [`${securityVersion}.0`, Buffer.from(`Image ${securityVersion}\n`)];
    await publish(server.admin, { key, board: 'node', version, securityVersion, image });
  }
  const updates = {
    releaseKey: key.pem,
    folder: temporaryFolder(),
    stateFile: join(folder, 'node.json.update'),
  };
  const device = await connectTo(server, join(folder, 'node.json'), { updates });
  await site.call('POST', ROLLOUTS, { version: '2.0', select: { thingIds: ['field:node'] } });
  await until('the update', async () => (await firmwareOf(site, 'node')).updates[0]?.state === 'installed');
  await device.close();
}

/** The running C device takes a step to another release key, which only its record then holds. */
async function replaceKey(site: Site, key: ReturnType<typeof makeKey>): Promise<void> {
  const next = makeKey();
  await until('the release key', async () => (await firmwareOf(site, 'posix')).running);
  await site.call('POST', KEYS, key.sign({ kind: 'key-step', nextKey: next.bytes }));
  await until('the next key', async () => (await firmwareOf(site, 'posix')).running.keyId === next.id);
}

export async function addFieldDevices(site: Site): Promise<void> {
  const { server, folder } = site;
  for (const kind of KINDS) {
    const [thingId, key] = [`field:${kind}`, makeKey()];
    const { bundle } = await server.register(thingId, { siteId: 'oslo', typeId: 'freezer' });
    writeFileSync(join(folder, `${kind}.json`), JSON.stringify(bundle));
    writeFileSync(join(folder, `${kind}.pub`), key.pem);
    if (kind === 'node') await updateNodeDevice(site, key);

    const online = runCounter(kind, folder, server.mqttUrl, 0, DELIVERED);
    await until('the first counts', async () => {
      const { body } = await site.call('GET', `/api/2/things/${thingId}`);
      return body.features?.counter?.properties.n === DELIVERED - 1;
    });
    if (kind === 'posix') await replaceKey(site, key);
    await site.call('POST', `/api/fleet/devices/${thingId}/commands`, { subject: 'crash' });
    await online.exited;

    const offline = runCounter(kind, folder, `mqtt://127.0.0.1:${await freePort()}`, DELIVERED, COUNTED);
    await untilSaid(offline, `Kept ${COUNTED - 1}.`);
    await offline.stop('SIGKILL');
  }
  // A stack names the folders of the computer that made it.
  const crashFile = join(folder, 'node.json.crash');
  writeFileSync(crashFile, readFileSync(crashFile, 'utf8').replaceAll(ROOT, '/'));
}
