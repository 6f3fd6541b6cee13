import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { asconSeal } from '@twinseal/envelope';
import { type Core, cores, missingTools } from '../../apps/twin-server/src/tools/lab/emulation/cores.ts';
import { Emulator } from '../../apps/twin-server/src/tools/lab/emulation/emulator.ts';
import {
  boardFlags,
  buildCipher,
  CIPHER,
  LIBRARY,
  PORTABLE,
  perform,
  sourcesIn,
  TARGETS,
} from '../firmware/emulated-cipher.ts';
import { FIRMWARE } from '../firmware/support.ts';
import { temporaryFolder } from '../support/processes.ts';
import { type Benchmark, check, type Figure, type Figures, note } from './figures.ts';

const KB = 1024;
/** An image holds these only if it uses them. `make size` counts them apart too. */
const OPTIONAL_PARTS = /\/src\/(update|flash_log|diagnostics|setup)\//;

type TargetId = keyof typeof TARGETS;

interface Footprint {
  cipher: number;
  flash: number;
  ram: number;
}

/** Counts a seal and an open, and checks both against the server's cipher. */
async function count(emulator: Emulator, program: string, size: number, associatedSize: number, skew = 0) {
  const [key, nonce] = [Buffer.alloc(16, 'key'), Buffer.alloc(16, 'nonce')];
  const [associated, plain] = [Buffer.alloc(associatedSize, 'header'), Buffer.alloc(size, 'reading')];
  const sealed = asconSeal(key, nonce, associated, plain);
  const skews = { key: skew, nonce: skew, associated: skew, input: skew, output: skew };
  const [seal, open] = await perform(emulator, program, [
    { operation: 'seal', key, nonce, associated, input: plain, skews },
    { operation: 'open', key, nonce, associated, input: sealed, skews },
  ]);
  if (!seal || !open) throw new Error('The emulator gave no answer.');
  check(seal.output.equals(sealed) && open.isGood && open.output.equals(plain), 'the cipher is wrong');
  return { seal: seal.instructions, open: open.instructions };
}

async function speeds(emulator: Emulator, label: string, flags: string[]) {
  const program = await buildCipher(emulator, flags);
  const short = await count(emulator, program, 16, 16);
  const long = await count(emulator, program, 64, 24);
  const unaligned = await count(emulator, program, 16, 16, 1);
  const figure = (name: string, value: number) => ({
    name: `${label}: ${name}`,
    value,
    unit: 'instructions',
  });
  return {
    instructions: figure('seal 16 B + 16 B', short.seal),
    open: figure('open 16 B + 16 B', short.open),
    sealUnaligned: figure('seal 16 B + 16 B, unaligned', unaligned.seal),
    seal64: figure('seal 64 B + 24 B', long.seal),
    open64: figure('open 64 B + 24 B', long.open),
  };
}

/** Adds up the objects of every function, used or not. The C library's are left out, as any program has them. */
async function objectFootprint(emulator: Emulator): Promise<Footprint> {
  // The emulator's string.h has only what ciphers use. The compilers know the rest.
  const flags = [...boardFlags(emulator), '-Wno-implicit-function-declaration'];
  const total = { cipher: 0, flash: 0, ram: 0 };
  const sources = sourcesIn(join(LIBRARY, 'src')).filter((source) => !OPTIONAL_PARTS.test(source));
  for (const source of [...sources, join(FIRMWARE, 'test/size/ram.c')]) {
    const { flash, staticRam } = await emulator.sizes(await emulator.compile(source, flags));
    if (source.startsWith(CIPHER) && !source.endsWith('self_test.c')) total.cipher += flash;
    total.flash += flash;
    total.ram += staticRam;
  }
  return total;
}

/** RISC-V code takes its final size only in the linker, so `make size` links it. */
function linkedFootprint(folder: string): Footprint {
  const args = ['-s', '--no-print-directory', '-C', FIRMWARE, 'size', `BUILD=${folder}`];
  const { cipher, link, provisioning, ram } = JSON.parse(execFileSync('make', args, { encoding: 'utf8' }));
  return { cipher, flash: cipher + link + provisioning, ram };
}

/** Boards are built with GCC, whose Xtensa code is a third smaller than LLVM's. */
const XTENSA_GCC: Core = {
  ...cores.esp8266,
  flags: ['-mabi=windowed', `-Wa,${join(FIRMWARE, 'bench/windowed.s')}`],
};

function footprint(id: TargetId, folder: string): Promise<Footprint> | Footprint {
  if (id === 'esp32c3') return linkedFootprint(folder);
  return objectFootprint(new Emulator(id === 'esp32' ? XTENSA_GCC : cores[id], folder));
}

async function measure(id: TargetId, folder: string) {
  const core: Core = cores[id];
  const emulator = new Emulator(core, folder);
  const tuned = await speeds(emulator, core.name, []);
  const { cipher, flash, ram } = await footprint(id, folder);
  const bytes = (name: string, value: number, atMost?: number): Figure => {
    return { name: `${core.name}: ${name}`, value, unit: 'bytes', atMost };
  };
  return {
    ...tuned,
    instructions: { ...tuned.instructions, atMost: TARGETS[id].instructions },
    cipherBytes: bytes('the cipher, with key derivation', cipher, TARGETS[id].cipherBytes),
    libraryFlash: bytes('the library’s flash', flash, 17 * KB),
    ...(id === 'esp32' && {
      libraryFlashLlvm: bytes('the same, compiled by LLVM', (await objectFootprint(emulator)).flash),
    }),
    libraryRam: bytes('the library’s RAM, beside its queue', ram, 2 * KB),
    portable: await speeds(emulator, `${core.name}, portable C`, [PORTABLE]),
  };
}

export const firmware: Benchmark = async () => {
  const folder = temporaryFolder();
  const figures: Record<string, Figures> = {};
  for (const id of Object.keys(TARGETS) as TargetId[]) {
    const missing = missingTools(cores[id]);
    if (missing) throw new Error(missing);
    note(`emulating the ${cores[id].name}`);
    figures[id] = await measure(id, folder);
  }
  return figures;
};
