import { readBundle } from '@twinseal/device/bundle-file';
import { saveSecret } from '../../api/devices/cli-support.ts';
import { printable } from '../../base/cli/output.ts';
import { bundlePassphrase } from '../simulate/passphrase.ts';
import { type BoardOptions, inPlainWords, prepareBoard, warnOfLoopback } from './board.ts';
import { drawCode, drawLabel } from './label.ts';
import { requestsFor } from './provisioning.ts';

export interface FlashOptions extends BoardOptions {
  readonly label?: string;
}

export function flash(bundlePath: string, options: FlashOptions): Promise<void> {
  return inPlainWords(async () => {
    const bundle = await readBundle(bundlePath, bundlePassphrase);
    warnOfLoopback(bundle.broker.url);
    const board = await prepareBoard(options, { needsWifi: options.label === undefined });
    const code = drawCode();
    const extras = { releaseKey: board.releaseKey, code: options.label === undefined ? undefined : code };
    requestsFor(bundle, board.wifi, extras);

    await board.use(async (provisioner) => {
      const store = (): Promise<void> => provisioner.store(bundle, board.wifi, extras);
      if (options.label === undefined) await store();
      else {
        const label = drawLabel({ handle: bundle.handle, code, hasWifi: true });
        await saveSecret(options.label, true, () => store().then(() => label));
      }
      await provisioner.awaitStart(bundle, board.wifi);
    });
    const outcome = board.wifi
      ? 'is online, and the server has its first reading.'
      : `waits for a phone to give it a network. Print ${options.label}, and scan it.`;
    console.log(printable(`${bundle.thingId} ${outcome}`));
  });
}
