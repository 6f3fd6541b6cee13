import { makeOwnKey } from '@twinseal/device';
import { saveSecret } from '../../api/devices/cli-support.ts';
import { Client, type ClientOptions } from '../../base/cli/client.ts';
import { print } from '../../base/cli/output.ts';
import type { Enrolment, LabelRequest } from '../../features/labels/schemas.ts';
import { type BoardOptions, inPlainWords, prepareBoard, warnOfLoopback } from './board.ts';
import { boardName, drawCode, drawLabel, type Label } from './label.ts';

export interface LabelOptions extends BoardOptions, ClientOptions, Pick<LabelRequest, 'suite' | 'brokerUrl'> {
  readonly keyFile?: string;
  readonly force?: boolean;
}

/** Has a board, or this computer, make its own key, and writes its label to `path`. */
export async function newLabel(path: string, options: LabelOptions): Promise<void> {
  const { keyFile, suite, brokerUrl, force = false } = options;
  const client = new Client(options);
  const label = {
    handle: '',
    code: drawCode(),
    dashboardUrl: client.url,
    hasWifi: keyFile === undefined,
  } satisfies Label;

  async function enrol(publicKey: string): Promise<Enrolment> {
    const request = { publicKey, code: label.code, suite, brokerUrl };
    const enrolment = await client.call<Enrolment>('POST', '/api/fleet/labels', request);
    label.handle = enrolment.handle;
    label.dashboardUrl = enrolment.dashboardUrl ?? client.url;
    return enrolment;
  }
  const saveLabelAfter = (storeKey: () => Promise<unknown>): Promise<void> =>
    saveSecret(path, force, () => storeKey().then(() => drawLabel(label)));

  async function onThisComputer(file: string): Promise<void> {
    await saveLabelAfter(() => saveSecret(file, force, async () => JSON.stringify(await makeOwnKey(enrol))));
  }

  async function onBoard(): Promise<void> {
    // A wrong login should show before the build.
    await client.call('GET', '/api/fleet/broker-address');
    const { wifi, releaseKey, use } = await prepareBoard(options, { needsWifi: false });
    await use(async (provisioner) => {
      let enrolment: Enrolment | undefined;
      await saveLabelAfter(async () => {
        enrolment = await enrol(await provisioner.publicKey());
        warnOfLoopback(enrolment.broker.url);
        await provisioner.store(enrolment, wifi, { code: label.code, releaseKey });
      });
      if (enrolment) await provisioner.awaitStart(enrolment, wifi);
    });
  }

  await inPlainWords(() => (keyFile === undefined ? onBoard() : onThisComputer(keyFile)));
  const { handle, code } = label;
  print(
    options,
    { handle, code },
    `${boardName(handle)} waits to be claimed with the code ${code}. Print ${path}.`,
  );
}
