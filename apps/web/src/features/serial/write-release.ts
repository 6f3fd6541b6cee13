// Writes a published release through the chip's own loader. It is large, so it loads on first use.
import type { Release } from '@twinseal/server/api/updates';
import { ESPLoader, Transport } from 'esptool-js';
import { request, urlOf } from '../../lib/api.ts';

const WRITING_BAUD_RATE = 460_800;
const TABLE_ADDRESS = 0x8000;
const TABLE_ENTRY_BYTES = 32;
const TABLE_ENTRY_MAGIC = 0x50aa;
/** A partition's type, and its subtype in the high byte. */
const FIRST_SLOT = 0x1000;
const SLOT_CHOICE = 0x0001;
/** Where an image's header names its chip. */
const CHIP_ID_AT = 12;

const SILENCE = { clean() {}, write() {}, writeLine() {} };

async function download(
  { board, version }: Release,
  file: 'image' | 'bootloader' | 'partitions',
): Promise<Uint8Array> {
  const url = urlOf('GET', '/api/fleet/firmware/releases/{board}/{version}/{file}', {
    path: { board, version, file },
  });
  return new Uint8Array(await (await request(url)).arrayBuffer());
}

function findPartition(table: Uint8Array, kind: number): { address: number; size: number } {
  const view = new DataView(table.buffer);
  for (let at = 0; at + TABLE_ENTRY_BYTES <= table.length; at += TABLE_ENTRY_BYTES) {
    if (view.getUint16(at, true) === TABLE_ENTRY_MAGIC && view.getUint16(at + 2, true) === kind)
      return { address: view.getUint32(at + 4, true), size: view.getUint32(at + 8, true) };
  }
  throw new Error(
    "This release's partition table has no slots for updates. Build it with partitions-4mb.csv.",
  );
}

/** RTS pulls the chip's reset pin. The loader's own reset never raises it. */
async function restart(port: SerialPort): Promise<void> {
  await port.setSignals({ dataTerminalReady: false, requestToSend: true });
  await new Promise((resolve) => setTimeout(resolve, 200));
  await port.setSignals({ dataTerminalReady: false, requestToSend: false });
}

/** Leaves the rest of the flash as it is, stored keys included, and restarts the board. */
export async function writeRelease(
  port: SerialPort,
  release: Release,
  onProgress: (step: string) => void,
): Promise<void> {
  onProgress('Fetching the firmware');
  const [image, bootloader, table] = await Promise.all([
    download(release, 'image'),
    download(release, 'bootloader'),
    download(release, 'partitions'),
  ]);
  const [slot, choice] = [findPartition(table, FIRST_SLOT), findPartition(table, SLOT_CHOICE)];
  if (image.length > slot.size) throw new Error("This release's image is larger than its slot.");

  const transport = new Transport(port);
  const loader = new ESPLoader({ transport, baudrate: WRITING_BAUD_RATE, terminal: SILENCE });
  try {
    onProgress('Looking for the chip');
    await loader.main().catch(() => {
      throw new Error(
        'The chip does not answer. Close any serial monitor, hold its BOOT button while you plug it in, and try again.',
      );
    });
    const { chip } = loader;
    if (image[CHIP_ID_AT] !== chip.IMAGE_CHIP_ID) {
      await restart(port);
      throw new Error(`This board has an ${chip.CHIP_NAME}, and the release is for ${release.board}.`);
    }
    const files = [
      { address: chip.BOOTLOADER_FLASH_OFFSET, data: bootloader },
      { address: TABLE_ADDRESS, data: table },
      // With no choice on record, the bootloader starts the first slot.
      { address: choice.address, data: new Uint8Array(choice.size).fill(0xff) },
      { address: slot.address, data: image },
    ];
    await loader
      .writeFlash({
        fileArray: files,
        flashMode: 'keep',
        flashFreq: 'keep',
        flashSize: 'keep',
        eraseAll: false,
        compress: true,
        reportProgress(index, written, total) {
          const percent = files[index]?.data === image ? Math.floor((100 * written) / total) : 0;
          onProgress(`Writing the firmware: ${percent}%`);
        },
      })
      .catch(() => {
        throw new Error('Writing stopped part of the way. Try again, with another cable or USB port.');
      });
    await restart(port);
  } finally {
    await transport.disconnect().catch(() => undefined);
  }
}
