import { inflateSync } from 'node:zlib';
import type { Page } from 'playwright-core';

/**
 * Runs in the page, since esptool waits only 100 ms for its first answer. It adds `toLoader`, the serial
 * loader of an ESP32-C3 as far as writing needs it, which agrees to every other command.
 */
function addLoader(): void {
  const [MEMORY_END, SYNC, BEGIN, DATA, CHIP_INFO] = [0x06, 0x08, 0x10, 0x11, 0x14];
  const ESP32C3 = 5;
  const writes: { address: number; packed: string }[] = [];
  let unfinished = '';

  function answersTo(packet: string): string[] {
    const command = packet.charCodeAt(1);
    const data = Array(command === CHIP_INFO ? 24 : 4).fill(0);
    if (command === CHIP_INFO) data[12] = ESP32C3;
    if (command === BEGIN) {
      const bytes = Uint8Array.from(packet, (character) => character.charCodeAt(0));
      writes.push({ address: new DataView(bytes.buffer).getUint32(20, true), packed: '' });
    }
    if (command === DATA) writes.at(-1).packed += packet.slice(24);
    const answer = String.fromCharCode(
      1,
      command,
      data.length,
      0,
      command === SYNC ? 7 : 0,
      0,
      0,
      0,
      ...data,
    );
    return command === MEMORY_END ? [answer, 'OHAI'] : Array(command === SYNC ? 8 : 1).fill(answer);
  }

  /** Takes and gives SLIP packets. */
  function toLoader(bytes: Uint8Array): number[] {
    const packets = (unfinished + String.fromCharCode(...bytes)).split('\xc0');
    unfinished = packets.pop();
    const unescaped = packets.map((packet) =>
      packet.replaceAll('\xdb\xdc', '\xc0').replaceAll('\xdb\xdd', '\xdb'),
    );
    const answers = unescaped.filter(Boolean).flatMap(answersTo);
    return answers.flatMap((answer) =>
      Array.from(`\xc0${answer}\xc0`, (character) => character.charCodeAt(0)),
    );
  }
  Object.assign(globalThis, { toLoader, writes });
}

export interface Chip {
  /** Each write's address and bytes, in order. */
  written(): Promise<[number, Buffer][]>;
}

export async function addChip(page: Page): Promise<Chip> {
  await page.evaluate(addLoader);
  return {
    async written() {
      const writes: { address: number; packed: string }[] = await page.evaluate('writes');
      return writes.map(({ address, packed }) => [address, inflateSync(Buffer.from(packed, 'latin1'))]);
    },
  };
}
