import { join } from 'node:path';
import { type ConnectOptions, connectDevice, keysInFile, readBundle } from '@twinseal/device';
import { connectAsync } from 'mqtt';
import { ROOT } from '../support/processes.ts';
import type { ServerProcess } from '../support/server.ts';
import type { Operations } from './operations.ts';
import type { Outputs } from './outputs.ts';

export const FIXTURES = join(ROOT, 'e2e/compatibility/fixtures');

/** `set.json`: what a test needs besides the stored files. None of it opens anything but this set. */
export interface Manifest {
  readonly madeAt: number;
  readonly passwords: Record<string, string>;
  readonly token: string;
  readonly cookie: string;
  readonly passphrase: string;
  readonly legacy: { username: string; password: string; spent: string; unspent: string };
  /** From version 2 on. */
  readonly operations?: Operations;
  readonly outputs?: Outputs;
}

/** Connects with a stored bundle, to this server instead of the one that issued it. */
export async function connectTo(server: ServerProcess, file: string, options: ConnectOptions = {}) {
  const bundle = await readBundle(file, options.passphrase);
  return connectDevice(
    { ...bundle, broker: { ...bundle.broker, url: server.mqttUrl } },
    { keyStore: keysInFile(`${file}.state`, bundle), ...options },
  );
}

export async function publishLegacy(server: ServerProcess, legacy: Manifest['legacy'], message: string) {
  const { username, password } = legacy;
  const client = await connectAsync(server.mqttUrl, { username, password, reconnectPeriod: 0 });
  await client.publishAsync('twinseal/legacy/up', message, { qos: 1 });
  await client.endAsync();
}
