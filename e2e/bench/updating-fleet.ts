// Devices that pull an image and keep none of it, in a process of their own so that they do not delay the timing.
import { readFileSync } from 'node:fs';
import { readReleaseKey, Updater } from '@twinseal/envelope';
import { Swarm } from './swarm.ts';

const { bundles, port, pem } = JSON.parse(readFileSync(0, 'utf8'));
const releaseKey = readReleaseKey(pem);
const loading = new Set<Updater>();
let bytes = 0;

function updater(): Updater {
  const made: Updater = new Updater({
    board: 'bench',
    releaseKey,
    load: () => undefined,
    save: () => undefined,
    write: (_offset, chunk) => {
      loading.add(made);
      bytes += chunk.length;
    },
    hash: () => '',
    install: () => undefined,
  });
  return made;
}

await Swarm.connect(bundles, { port, qos: 0, extensions: () => [updater()] });
setInterval(() => console.log(JSON.stringify({ bytes, devices: loading.size })), 250);
