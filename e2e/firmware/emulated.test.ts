import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asconSeal } from '@twinseal/envelope';
import { beforeAll, describe, expect, test } from 'vitest';
import { type CoreId, cores, missingTools } from '../../apps/twin-server/src/tools/lab/emulation/cores.ts';
import { Emulator } from '../../apps/twin-server/src/tools/lab/emulation/emulator.ts';
import { runTool, versionOf } from '../../apps/twin-server/src/tools/lab/emulation/tools.ts';
import { temporaryFolder } from '../support/processes.ts';
import { requires } from '../support/tools.ts';
import {
  boardFlags,
  buildCipher,
  type Call,
  CIPHER,
  PORTABLE,
  perform,
  sourcesIn,
  TAG_SIZE,
  TARGETS,
} from './emulated-cipher.ts';
import { FIRMWARE } from './support.ts';

// The SHA-256 of LWC_AEAD_KAT_128_128.txt and LWC_CXOF_KAT_128_512.txt, as the Ascon designers publish them.
const AEAD_FILE = 'bbbc34692fe05e5fda0a3b025585622ab3e3747495e5e3655b29aae8c2a4bd33';
const CXOF_FILE = 'abcbb0cc851a7f9cfc5ea2bcaf3eba5b2056e37fcb8ce541ceda1d1b960fc9dc';

const counting = (first: number, length: number) => Buffer.from(Array.from({ length }, (_, i) => first + i));
const noise = (seed: string, outputLength: number) =>
  createHash('shake128', { outputLength }).update(seed).digest();

const SIZES = Array.from({ length: 33 * 33 }, (_, i) => [Math.floor(i / 33), i % 33] as const);
const VECTORS = SIZES.map(([size, associatedSize]) => ({
  key: counting(0, 16),
  nonce: counting(0x10, 16),
  input: counting(0x20, size),
  associated: counting(0x30, associatedSize),
}));

function digestOfFile(cases: Record<string, Buffer | undefined>[]): string {
  const hash = createHash('sha256');
  for (const [i, fields] of cases.entries()) {
    const lines = Object.entries(fields).map(
      ([name, v]) => `${name} = ${v?.toString('hex').toUpperCase()}\n`,
    );
    hash.update(`Count = ${i + 1}\n${lines.join('')}\n`);
  }
  return hash.digest('hex');
}

/** Any 1,024 cases in a row go through every way of placing the five buffers in a word. */
const skewsOf = (i: number) => ({
  input: i & 3,
  output: (i >> 2) & 3,
  associated: (i >> 4) & 3,
  key: (i >> 6) & 3,
  nonce: (i >> 8) & 3,
});

const LAYOUTS: [string, (i: number) => Partial<Call>][] = [
  ['aligned', () => ({})],
  ['unaligned', (i) => ({ skews: skewsOf(i) })],
  ['aligned and in place', () => ({ inPlace: true })],
  ['unaligned and in place', (i) => ({ skews: { ...skewsOf(i), input: 1 + (i % 3) }, inPlace: true })],
];

async function buildWatcher(qemu: string, folder: string): Promise<string> {
  const version = Number(/version (\d+)/.exec(await versionOf(qemu))?.[1]) >= 9 ? 2 : 1;
  const [source, plugin] = [join(FIRMWARE, 'bench/watcher.c'), join(folder, 'watcher.so')];
  await runTool('cc', ['-O2', '-shared', '-fPIC', `-DPLUGIN_VERSION=${version}`, source, '-o', plugin]);
  return plugin;
}

const BUILDS: { id: CoreId; path: 'assembly' | 'portable C'; flags: string[] }[] = [
  { id: 'esp32', path: 'assembly', flags: [] },
  // The same Xtensa source through GNU as, with the option that Espressif's builds add.
  { id: 'esp8266', path: 'assembly', flags: ['-mlongcalls'] },
  { id: 'esp32c3', path: 'assembly', flags: [] },
  { id: 'cortexM4', path: 'assembly', flags: [] },
  { id: 'cortexM3', path: 'assembly', flags: [] },
  { id: 'esp32', path: 'portable C', flags: [PORTABLE] },
  { id: 'cortexM0', path: 'portable C', flags: [] },
];

for (const { id, path, flags } of BUILDS) {
  const core = cores[id];
  const canRun = requires(
    !missingTools(core),
    `A tool for the ${core.name}`,
    `sudo apt install ${core.packages}`,
  );

  describe.runIf(canRun)(`${path} on an emulated ${core.name}`, () => {
    let emulator: Emulator;
    let program: string;
    let report: string;

    beforeAll(async () => {
      const folder = temporaryFolder();
      report = join(folder, 'report.json');
      const plugin = `${await buildWatcher(core.emulator[0], folder)},to=${report}`;
      emulator = new Emulator({ ...core, emulator: [...core.emulator, '-plugin', plugin] }, folder);
      program = await buildCipher(emulator, flags);
    });

    const seen = () => JSON.parse(readFileSync(report, 'utf8'));

    /** The Cortex-M3 and M4 allow an unaligned ldr or str, and QEMU traps the others as they do. */
    async function run(calls: Call[]) {
      const answers = await perform(emulator, program, calls);
      if (id !== 'cortexM3' && id !== 'cortexM4' && seen().unaligned > 0) throw new Error('Unaligned access');
      return answers;
    }

    test('is what the build chooses, and passes the self-test', async () => {
      expect(/ts_ascon_(run|encrypt)/.test(readFileSync(program, 'latin1'))).toBe(path === 'assembly');
      expect(await run([{ operation: 'selfTest' }])).toMatchObject([{ isGood: true }]);
    });

    test.each(LAYOUTS)('seals and opens every known answer, %s', async (_, layout) => {
      const sealed = await run(VECTORS.map((vector, i) => ({ operation: 'seal', ...vector, ...layout(i) })));
      const cases = VECTORS.map(({ key, nonce, input, associated }, i) => {
        return { Key: key, Nonce: nonce, PT: input, AD: associated, CT: sealed[i]?.output };
      });
      expect(digestOfFile(cases)).toBe(AEAD_FILE);

      const opened = await run(
        VECTORS.map((vector, i) => ({ operation: 'open', ...vector, input: cases[i]?.CT, ...layout(i) })),
      );
      expect(opened.every(({ isGood }) => isGood)).toBe(true);
      expect(digestOfFile(cases.map((fields, i) => ({ ...fields, PT: opened[i]?.output })))).toBe(AEAD_FILE);
    });

    test('gives every known answer of the key derivation', async () => {
      const cases = SIZES.map(([size, zSize]) => ({ Msg: counting(0, size), Z: counting(0x10, zSize) }));
      const answers = await run(
        cases.map(({ Msg, Z }, i) => {
          return { operation: 'cxof', input: Msg, associated: Z, outputSize: 64, skews: skewsOf(i) };
        }),
      );
      expect(digestOfFile(cases.map((fields, i) => ({ ...fields, MD: answers[i]?.output })))).toBe(CXOF_FILE);
    });

    test('agrees with the server on long messages and other keys', async () => {
      const calls = Array.from({ length: 48 }, (_, i) => ({
        operation: 'seal' as const,
        key: noise(`key ${i}`, 16),
        nonce: noise(`nonce ${i}`, 16),
        associated: noise(`associated ${i}`, (i * 37) % 300),
        input: noise(`plain ${i}`, 33 + i * 15),
        skews: skewsOf(i % 2 ? i * 21 : 0),
      }));
      const sealed = (await run(calls)).map(({ output }) => output);
      expect(sealed).toEqual(calls.map((c) => Buffer.from(asconSeal(c.key, c.nonce, c.associated, c.input))));
      const opened = await run(calls.map((call, i) => ({ ...call, operation: 'open', input: sealed[i] })));
      expect(opened).toMatchObject(calls.map(({ input }) => ({ isGood: true, output: input })));
    });

    test('refuses a change to any bit, and leaves no plaintext', async () => {
      const [key, nonce, associated] = [noise('key', 16), noise('nonce', 16), noise('associated', 21)];
      const sound = { key, nonce, associated, input: asconSeal(key, nonce, associated, noise('plain', 21)) };
      const forgeries = Object.entries(sound).flatMap(([name, bytes]) =>
        Array.from({ length: bytes.length * 8 }, (_, bit): Call => {
          const forged = Uint8Array.from(bytes, (byte, i) =>
            i === bit >> 3 ? byte ^ (1 << (bit & 7)) : byte,
          );
          return { operation: 'open', ...sound, [name]: forged, ...LAYOUTS[bit % 4]?.[1](bit) };
        }),
      );
      expect(await run(forgeries)).toMatchObject(
        forgeries.map(() => ({ isGood: false, output: Buffer.alloc(21) })),
      );
    });

    async function traceOf(calls: Call[]): Promise<string> {
      await run(calls);
      return seen().trace;
    }

    test('runs the same instructions on the same addresses whatever the secrets', async () => {
      const callsWith = (bytes: (name: string, size: number) => Buffer, wrongByte: number) =>
        [0, 5, 16, 37].flatMap((size) =>
          LAYOUTS.flatMap(([, layout]): Call[] => {
            const [key, nonce, associated] = [
              bytes('key', 16),
              bytes('nonce', 16),
              bytes('associated', size),
            ];
            const [plain, shared] = [bytes('plain', size), { key, nonce, associated, ...layout(0x155) }];
            const sealed = asconSeal(key, nonce, associated, plain);
            const forged = Uint8Array.from(sealed, (byte, i) => (i === size + wrongByte ? ~byte : byte));
            return [
              { operation: 'seal', ...shared, input: plain },
              { operation: 'open', ...shared, input: sealed },
              { operation: 'open', ...shared, input: forged },
              { operation: 'cxof', input: key, associated, outputSize: size },
            ];
          }),
        );
      const first = await traceOf(callsWith((_, size) => Buffer.alloc(size), 0));
      expect(await traceOf(callsWith((_, size) => Buffer.alloc(size, 0xff), 7))).toBe(first);
      expect(await traceOf(callsWith(noise, TAG_SIZE - 1))).toBe(first);
    });

    test('would be caught branching on a key, or making an access that the chip traps', async () => {
      const even = await traceOf([{ operation: 'branchOnKey', key: Buffer.of(2) }]);
      expect(await traceOf([{ operation: 'branchOnKey', key: Buffer.of(3) }])).not.toBe(even);
      await run([{ operation: 'loadFromKey' }]);
      await expect(run([{ operation: 'loadFromKey', skews: { key: 2 } }])).rejects.toThrow(
        /Unaligned|SIGBUS/,
      );
    });

    if (path !== 'assembly' || !(id in TARGETS)) return;

    test('is within its instructions and bytes', async () => {
      const target = TARGETS[id as keyof typeof TARGETS];
      const [key, text] = [noise('key', 16), noise('text', 16)];
      const [seal] = await run([{ operation: 'seal', key, nonce: text, associated: text, input: text }]);
      expect(seal?.instructions).toBeLessThanOrEqual(target.instructions);
      let bytes = 0;
      for (const source of sourcesIn(CIPHER))
        bytes += (await emulator.sizes(await emulator.compile(source, boardFlags(emulator)))).flash;
      expect(bytes).toBeLessThanOrEqual(target.cipherBytes);
    });
  });
}
