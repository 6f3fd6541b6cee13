// What `twinseal flash` and `twinseal label new` share: the board on its port, and the user's answers.
import { readFile } from 'node:fs/promises';
import { createInterface } from 'node:readline/promises';
import { BundleError, readReleaseKey } from '@twinseal/envelope';
import { printable } from '../../base/cli/output.ts';
import { readSecret } from '../../base/cli/prompt.ts';
import { messageOf, SetupError } from '../../base/errors.ts';
import { shippedPath } from '../../base/paths.ts';
import { buildableCopyOf, findPlatformIo, upload } from './platformio.ts';
import { checkWifi, Provisioner, ProvisioningError, type Wifi } from './provisioning.ts';
import { checkAccess, findPort, openPort } from './serial-port.ts';

export interface BoardOptions {
  readonly board: string;
  readonly port?: string;
  readonly ssid?: string;
  readonly project?: string;
  readonly releaseKey?: string;
  readonly upload: boolean;
  readonly timeout: number;
}

interface Board {
  readonly wifi: Wifi | undefined;
  readonly releaseKey: string | undefined;
  /** Uploads the firmware if that is wanted, and talks to it. */
  use<Result>(talk: (provisioner: Provisioner) => Promise<Result>): Promise<Result>;
}

const say = (text: string): void => console.error(printable(text));

export async function inPlainWords(work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    const isPlain = error instanceof BundleError || error instanceof ProvisioningError;
    throw isPlain ? new SetupError(printable(error.message)) : error;
  }
}

/** Checks all that can be checked before the build, which takes minutes the first time. */
export async function prepareBoard(
  options: BoardOptions,
  { needsWifi }: { needsWifi: boolean },
): Promise<Board> {
  const platformIo = options.upload ? findPlatformIo() : undefined;
  const releaseKey = options.releaseKey === undefined ? undefined : await releaseKeyIn(options.releaseKey);
  const path = options.port ?? (await findPort());
  checkAccess(path);
  const wifi = needsWifi || options.ssid !== undefined ? await askForWifi(options.ssid) : undefined;
  if (wifi) checkWifi(wifi);

  async function use<Result>(talk: (provisioner: Provisioner) => Promise<Result>): Promise<Result> {
    if (platformIo !== undefined) {
      say(`Building for ${options.board} and uploading to ${path}. The first build downloads a compiler.`);
      const project = options.project ?? buildableCopyOf(shippedPath('firmware'));
      await upload(platformIo, project, options.board, path);
    }
    const provisioner = new Provisioner(
      (text) => port.write(text),
      (step) => say(`${step}…`),
      { readingMs: options.timeout * 1000 },
    );
    const port = await openPort(path, (text) => provisioner.receive(text));
    return talk(provisioner).finally(() => port.close());
  }
  return { wifi, releaseKey, use };
}

export function warnOfLoopback(brokerUrl: string): void {
  const { hostname } = new URL(brokerUrl);
  if (!/^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname)) return;
  say(
    `Warning: this board's broker is ${hostname}, which on a board means the board itself. Give it this computer's network address, in the bundle or with --broker-url.`,
  );
}

async function releaseKeyIn(path: string): Promise<string> {
  try {
    return Buffer.from(readReleaseKey(await readFile(path, 'utf8'))).toString('hex');
  } catch (error) {
    throw new SetupError(`--release-key ${path}: ${messageOf(error)}`);
  }
}

async function askForWifi(givenSsid: string | undefined): Promise<Wifi> {
  const ssid = givenSsid ?? (await askForSsid());
  const question = `Password of ${printable(ssid)} (empty for an open network): `;
  return { ssid, passphrase: process.env.TWINSEAL_WIFI_PASSWORD ?? (await readSecret(question)) };
}

async function askForSsid(): Promise<string> {
  if (!process.stdin.isTTY) throw new SetupError('Name the Wi-Fi network with --ssid.');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return terminal
    .question('Wi-Fi network (2.4 GHz): ')
    .catch(() => Promise.reject(new SetupError('No Wi-Fi network was given.')))
    .finally(() => terminal.close());
}
