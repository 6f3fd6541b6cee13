import { type Command, InvalidArgumentError, Option } from 'commander';
import type { FlashOptions } from './flash.ts';

function seconds(text: string): number {
  const value = Number(text);
  if (value >= 1 && value <= 3600) return value;
  throw new InvalidArgumentError('Give 1 to 3600 seconds.');
}

export function addFlashCommands(program: Command): void {
  program
    .command('flash')
    .description('put the firmware on an ESP32, give it its key, and wait for its first reading')
    .argument('<bundle>', "the device's key bundle")
    .addOption(
      new Option('--board <name>', 'an environment of platformio.ini: esp32, esp32s3, esp32c3, …').default(
        'esp32',
      ),
    )
    .option('--port <path>', 'the serial port, if more than one board is plugged in')
    .addOption(
      new Option('--ssid <name>', 'the Wi-Fi network, asked for if not given').env('TWINSEAL_WIFI_SSID'),
    )
    .option('--project <folder>', 'a PlatformIO project of your own to upload')
    .option('--no-upload', 'only send the key and the Wi-Fi settings; needs no PlatformIO')
    .option('--timeout <seconds>', 'how long to wait for the first reading', seconds, 60)
    .addHelpText(
      'after',
      `
The Wi-Fi password is asked for, or read from TWINSEAL_WIFI_PASSWORD or standard input.
The passphrase of a protected bundle is asked for, or read from TWINSEAL_BUNDLE_PASSPHRASE.`,
    )
    .action(async (bundle: string, options: FlashOptions) => {
      const { flash } = await import('./flash.ts');
      await flash(bundle, options);
    });
}
