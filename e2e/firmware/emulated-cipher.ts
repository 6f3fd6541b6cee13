import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Emulator } from '../../apps/twin-server/src/tools/lab/emulation/emulator.ts';
import { FIRMWARE } from './support.ts';

export const LIBRARY = join(FIRMWARE, 'lib/twinseal');
export const CIPHER = join(LIBRARY, 'src/ascon');
export const PORTABLE = '-DTS_ASCON_PORTABLE';
export const TAG_SIZE = 16;

/** At most: for a seal of 16 bytes with 16 of associated data, and for all of the cipher's code. */
export const TARGETS = {
  esp32: { instructions: 4700, cipherBytes: 2560 },
  esp32c3: { instructions: 5550, cipherBytes: 2560 },
  cortexM4: { instructions: 3700, cipherBytes: 4096 },
} as const;

/** In the order of firmware/bench/calls.c. */
const OPERATIONS = ['seal', 'open', 'cxof', 'selfTest', 'branchOnKey', 'loadFromKey'] as const;
const BUFFERS = ['key', 'nonce', 'associated', 'input', 'output'] as const;
const WARNINGS = ['-Wall', '-Wextra', '-Wshadow', '-Wconversion', '-Wmissing-prototypes', '-Werror'];
const FILLING = 0xa5;
const RESULT_SIZE = 8;
const NOTHING = Buffer.alloc(0);

type BufferName = (typeof BUFFERS)[number];

export interface Call {
  operation: (typeof OPERATIONS)[number];
  key?: Uint8Array;
  nonce?: Uint8Array;
  /** For `cxof`, the customization. */
  associated?: Uint8Array;
  input?: Uint8Array;
  outputSize?: number;
  /** How many bytes past a word boundary each buffer starts. */
  skews?: Partial<Record<BufferName, number>>;
  inPlace?: boolean;
}

export interface Answer {
  instructions: number;
  isGood: boolean;
  output: Buffer;
}

export function sourcesIn(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => /\.[cS]$/.test(name)).map((name) => join(folder, name));
}

/** As PlatformIO builds for boards. */
export function boardFlags({ core }: Emulator): string[] {
  const shared = ['-Os', '-fomit-frame-pointer', '-std=c99', `-I${join(LIBRARY, 'include')}`];
  return core.binutils.startsWith('riscv') ? [...shared, '-msave-restore'] : shared;
}

export function buildCipher(emulator: Emulator, flags: string[] = []): Promise<string> {
  const sources = [join(FIRMWARE, 'bench/calls.c'), ...sourcesIn(CIPHER)];
  return emulator.build(sources, [...boardFlags(emulator), ...WARNINGS, ...flags]);
}

/** Lays the buffers out with filling between them. */
function layOut(call: Call) {
  const { operation, input = NOTHING, associated = NOTHING, skews = {} } = call;
  const size = operation === 'open' ? input.length - TAG_SIZE : input.length;
  const outputSize = call.outputSize ?? (operation === 'seal' ? size + TAG_SIZE : size);
  const room = 8 * Math.ceil(Math.max(input.length, associated.length, outputSize, TAG_SIZE) / 8) + 16;
  const at = (name: BufferName): number => 8 + room * BUFFERS.indexOf(name) + (skews[name] ?? 0);
  const memory = Buffer.alloc(room * BUFFERS.length, FILLING);
  for (const name of BUFFERS) if (name !== 'output') memory.set(call[name] ?? NOTHING, at(name));
  const output = at(call.inPlace ? 'input' : 'output');
  const header = Uint32Array.of(
    ...[OPERATIONS.indexOf(operation), memory.length, output, outputSize, at('key'), at('nonce')],
    ...[at('associated'), associated.length, at('input'), size],
  );
  return { header: Buffer.from(header.buffer), memory, output, outputSize };
}

/** Makes the calls in one run of the program. Rejects if any of them writes outside its output. */
export async function perform(emulator: Emulator, program: string, calls: Call[]): Promise<Answer[]> {
  const requests = calls.map(layOut);
  let rest = await emulator.run(program, Buffer.concat(requests.flatMap((r) => [r.header, r.memory])));
  return requests.map(({ memory, output: start, outputSize }, index) => {
    const [instructions, isGood] = [rest.readUInt32LE(0), rest.readUInt32LE(4) === 1];
    const after = rest.subarray(RESULT_SIZE, RESULT_SIZE + memory.length);
    rest = rest.subarray(RESULT_SIZE + memory.length);
    const output = after.subarray(start, start + outputSize);
    memory.set(output, start);
    if (!memory.equals(after)) throw new Error(`Call ${index} wrote outside its output.`);
    return { instructions, isGood, output };
  });
}
