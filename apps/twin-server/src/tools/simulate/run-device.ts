import {
  BundleError,
  type ConnectOptions,
  connectDevice,
  type Device,
  type UpdateOptions,
} from '@twinseal/device';
import { printable } from '../../base/cli/output.ts';
import { readReleaseKeyFile } from '../../base/cli/release-key.ts';
import { messageOf, SetupError } from '../../base/errors.ts';
import { isObject, type Json } from '../../base/json/json.ts';
import { parseJson, stringifyJson } from '../../base/json/text.ts';
import { linesOf } from './lines.ts';
import { bundlePassphrase } from './passphrase.ts';

const MAX_LINE_CHARACTERS = 65_536;
const MAX_REASONS_TOLD = 100;
const PATIENCE_MS = 10_000;

export interface RunOptions {
  readonly timeout?: number;
  readonly releaseKey?: string;
  readonly updatesTo?: string;
}

function tell(message: string): void {
  console.error(printable(message));
}

/** Sends each line of standard input as a reading, and prints each command on standard output. */
export async function runDevice(bundlePath: string, options: RunOptions): Promise<void> {
  let leftOut = 0;
  const onLeftOut = (reason: string): void => {
    if (++leftOut <= MAX_REASONS_TOLD) tell(`The server left a reading out. ${reason}`);
  };
  const device = await open(bundlePath, { updates: await updateOptions(options), onLeftOut });
  narrate(device);
  const watchdog = giveUpWhenOffline(device, options.timeout);
  try {
    const skipped = await Promise.race([sendLines(device), watchdog.expired]);
    const faults = [
      skipped > 0 && `${skipped} of the lines could not be sent; all others were.`,
      leftOut > 0 && `The server left ${leftOut} of the readings out.`,
    ].filter(Boolean);
    if (faults.length > 0) throw new SetupError(faults.join(' '));
  } finally {
    watchdog.stop();
    process.stdin.destroy();
    await device.close();
  }
}

async function updateOptions({ releaseKey, updatesTo }: RunOptions): Promise<UpdateOptions | undefined> {
  if (releaseKey === undefined && updatesTo === undefined) return undefined;
  if (releaseKey === undefined || updatesTo === undefined)
    throw new SetupError('Updates need both --release-key and --updates-to.');
  return { releaseKey: (await readReleaseKeyFile(releaseKey)).pem, folder: updatesTo };
}

async function open(bundlePath: string, options: ConnectOptions): Promise<Device> {
  try {
    return await connectDevice(bundlePath, {
      passphrase: bundlePassphrase,
      ...options,
      onCommand: ({ subject, feature, payload }) => {
        console.log(stringifyJson({ subject, feature, payload }));
        return { status: 200 };
      },
      onDesired: (properties) => {
        if (Object.keys(properties).length > 0) tell(`Desired properties: ${stringifyJson(properties)}`);
        return undefined;
      },
    });
  } catch (error) {
    throw error instanceof BundleError ? new SetupError(error.message) : error;
  }
}

/** Returns how many lines were bad. One bad line does not stop those after it. */
async function sendLines(device: Device): Promise<number> {
  let number = 0;
  let skipped = 0;
  for await (const line of linesOf(process.stdin.setEncoding('utf8'), MAX_LINE_CHARACTERS)) {
    number++;
    try {
      if (line === undefined) throw new Error(`It is over ${MAX_LINE_CHARACTERS} characters long.`);
      if (line.trim() === '') continue;
      const reading = parseLine(line);
      if (!isObject(reading)) throw new Error('It is not a JSON object.');
      await device.report(reading);
    } catch (error) {
      if (device.closed) throw error;
      skipped++;
      tell(`Line ${number} was skipped. ${messageOf(error)}`);
    }
  }
  await device.flush();
  await device.finishUpdate();
  return skipped;
}

function parseLine(line: string): Json {
  try {
    // Trimming also takes off a byte order mark.
    return parseJson(line.trim());
  } catch (error) {
    throw new Error(`It is not JSON: ${messageOf(error)}`);
  }
}

/** Says each thing once, on standard error. */
function narrate(device: Device): void {
  let last = '';
  const say = (message: string): void => {
    if (message !== last) tell(message);
    last = message;
  };
  device.on('online', () => say(`${device.thingId} is online.`));
  device.on('offline', () => say(`${device.thingId} is reconnecting, and keeps its readings.`));
  device.on('problem', say);
  device.on('update', ({ version, path }) => say(`Version ${version} is verified, and in ${path}.`));
  const wonder = (): void => {
    if (last === '') say('No answer from the server yet. Is it running, and is this the current bundle?');
  };
  setTimeout(wonder, PATIENCE_MS).unref();
}

function giveUpWhenOffline(
  device: Device,
  seconds: number | undefined,
): { expired: Promise<never>; stop(): void } {
  let timer: NodeJS.Timeout | undefined;
  const stop = (): void => clearTimeout(timer);
  const expired = new Promise<never>((_resolve, reject) => {
    if (seconds === undefined) return;
    const fail = (): void =>
      reject(
        new SetupError(`Gave up after ${seconds} s offline, with ${device.held} readings unacknowledged.`),
      );
    const start = (): void => {
      timer = setTimeout(fail, seconds * 1000);
    };
    device.on('offline', start).on('online', stop);
    start();
  });
  return { expired, stop };
}
