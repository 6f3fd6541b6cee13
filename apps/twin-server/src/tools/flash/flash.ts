import { createInterface } from 'node:readline/promises';
import { readBundle } from '@twinseal/device/bundle-file';
import { type Bundle, BundleError } from '@twinseal/envelope';
import { printable } from '../../base/cli/output.ts';
import { readSecret } from '../../base/cli/prompt.ts';
import { SetupError } from '../../base/errors.ts';
import { shippedPath } from '../../base/paths.ts';
import { bundlePassphrase } from '../simulate/passphrase.ts';
import { buildableCopyOf, findPlatformIo, upload } from './platformio.ts';
import { Provisioner, ProvisioningError, requestsFor, type Wifi } from './provisioning.ts';
import { checkAccess, findPort, openPort } from './serial-port.ts';

export interface FlashOptions {
  readonly board: string;
  readonly port?: string;
  readonly ssid?: string;
  readonly project?: string;
  readonly upload: boolean;
  readonly timeout: number;
}

const say = (text: string): void => console.error(printable(text));

export async function flash(bundlePath: string, options: FlashOptions): Promise<void> {
  try {
    // Everything that can be checked comes before the build, which takes minutes the first time.
    const bundle = await readBundle(bundlePath, bundlePassphrase);
    const platformIo = options.upload ? findPlatformIo() : undefined;
    const port = options.port ?? (await findPort());
    checkAccess(port);
    warnOfLoopback(bundle);
    const wifi = await askForWifi(options.ssid);
    requestsFor(bundle, wifi);

    if (platformIo !== undefined) {
      say(`Building for ${options.board} and uploading to ${port}. The first build downloads a compiler.`);
      await upload(
        platformIo,
        options.project ?? buildableCopyOf(shippedPath('firmware')),
        options.board,
        port,
      );
    }
    await provision(port, bundle, wifi, options.timeout * 1000);
    console.log(printable(`${bundle.thingId} is online, and the server has its first reading.`));
  } catch (error) {
    const isPlain = error instanceof BundleError || error instanceof ProvisioningError;
    throw isPlain ? new SetupError(printable(error.message)) : error;
  }
}

function warnOfLoopback({ broker }: Bundle): void {
  const { hostname } = new URL(broker.url);
  if (!/^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname)) return;
  say(
    `Warning: this bundle's broker is ${hostname}, which on a board means the board itself. Download the bundle again with this computer's network address.`,
  );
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

async function provision(path: string, bundle: Bundle, wifi: Wifi, readingMs: number): Promise<void> {
  const provisioner = new Provisioner((text) => port.write(text), { readingMs });
  const port = await openPort(path, (text) => provisioner.receive(text));
  try {
    await provisioner.provision(bundle, wifi, (step) => say(`${step}…`));
  } finally {
    await port.close();
  }
}
