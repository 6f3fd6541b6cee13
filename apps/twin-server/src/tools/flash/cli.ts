import { type Command, InvalidArgumentError, Option } from 'commander';
import { Client, type ClientOptions, withClientOptions } from '../../base/cli/client.ts';
import { print, table, timeOf } from '../../base/cli/output.ts';
import type { Claimed, LabelList } from '../../features/labels/schemas.ts';
import type { FlashOptions } from './flash.ts';
import type { LabelOptions } from './new-label.ts';

const LABELS = '/api/fleet/labels';

function seconds(text: string): number {
  const value = Number(text);
  if (value >= 1 && value <= 3600) return value;
  throw new InvalidArgumentError('Give 1 to 3600 seconds.');
}

function withBoardOptions(command: Command): Command {
  return command
    .option('--board <name>', 'an environment of platformio.ini: esp32, esp32s3, esp32c3, …', 'esp32')
    .option('--port <path>', 'the serial port, if more than one board is plugged in')
    .addOption(new Option('--ssid <name>', 'the Wi-Fi network').env('TWINSEAL_WIFI_SSID'))
    .option('--release-key <file>', 'take updates that this public key has signed')
    .option('--project <folder>', 'a PlatformIO project of your own to upload')
    .option('--no-upload', 'only send the settings; needs no PlatformIO')
    .option('--timeout <seconds>', 'how long to wait for the board to connect', seconds, 60)
    .addHelpText(
      'after',
      '\nThe Wi-Fi password is asked for, or read from TWINSEAL_WIFI_PASSWORD or standard input.',
    );
}

export function addFlashCommands(program: Command): void {
  withBoardOptions(program.command('flash'))
    .description('put the firmware on an ESP32, give it its key, and wait for its first reading')
    .argument('<bundle>', "the device's key bundle")
    .option('--label <file>', 'write a label (SVG) with which a phone can set its Wi-Fi')
    .addHelpText(
      'after',
      'The passphrase of a protected bundle is asked for, or read from TWINSEAL_BUNDLE_PASSPHRASE.',
    )
    .action(async (bundle: string, options: FlashOptions) => {
      const { flash } = await import('./flash.ts');
      await flash(bundle, options);
    });
}

export function addLabelCommands(program: Command): void {
  const labels = program
    .command('label')
    .description('boards that make their own key, and are claimed by a label');
  const command = (usage: string, about: string): Command =>
    withClientOptions(labels.command(usage)).description(about);

  withBoardOptions(command('new <file>', 'put the firmware on an ESP32, and write its label (SVG)'))
    .option('--broker-url <url>', "where the board finds the broker (default: the server's choice)")
    .addOption(new Option('--suite <suite>', 'its cipher').choices(['ascon-aead128', 'aes-128-gcm']))
    .option('--key-file <file>', 'no board: this computer makes the key, for `twinseal device run FILE`')
    .option('--force', 'replace files that exist')
    .action(async (file: string, options: LabelOptions) => {
      const { newLabel } = await import('./new-label.ts');
      await newLabel(file, options);
    });
  command('claim <code> <thingId>', "register a board by its label's code").action(
    async (code: string, thingId: string, options: ClientOptions) => {
      const claimed = await new Client(options).call<Claimed>('POST', `${LABELS}/claim`, { code, thingId });
      print(options, claimed, `The board is now ${thingId}.`);
    },
  );
  command('list', 'list the boards that wait to be claimed').action(async (options: ClientOptions) => {
    const list = await new Client(options).call<LabelList>('GET', LABELS);
    const rows = list.items.map(({ handle, labelledAt }) => [handle, timeOf(labelledAt)]);
    const none = 'No board waits to be claimed. Label one with: twinseal label new';
    print(options, list, rows.length > 0 ? table(['HANDLE', 'LABELLED'], rows) : none);
  });
  command('discard <handle>', 'make an unclaimed label useless').action(
    async (handle: string, options: ClientOptions) => {
      await new Client(options).call('DELETE', `${LABELS}/${encodeURIComponent(handle)}`);
      print(options, { discarded: handle }, `Discarded the label of ${handle}.`);
    },
  );
}
