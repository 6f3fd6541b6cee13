import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { run } from '../support/processes.ts';
import { needs } from '../support/tools.ts';
import { build, FIRMWARE, needsCompiler } from './support.ts';

async function outputOf(program: string, ...args: string[]) {
  const running = run(program, args, { cwd: FIRMWARE });
  expect([await running.exited, running.stderr]).toEqual([0, '']);
  return running.stdout;
}

describe.runIf(needsCompiler())('the C library, under AddressSanitizer and UBSan', () => {
  test('passes its unit tests', async () => {
    expect(await outputOf(await build('unit'))).toMatch(/\n\d\d+ passed\n$/);
  });

  // The SHA-256 of LWC_AEAD_KAT_128_128.txt and LWC_CXOF_KAT_128_512.txt, as the Ascon designers publish them.
  test.each([
    ['aead', 'bbbc34692fe05e5fda0a3b025585622ab3e3747495e5e3655b29aae8c2a4bd33'],
    ['cxof', 'abcbb0cc851a7f9cfc5ea2bcaf3eba5b2056e37fcb8ce541ceda1d1b960fc9dc'],
  ])('gives every known answer for %s', async (algorithm, digest) => {
    const file = await outputOf(await build('known_answers'), algorithm);
    expect(createHash('sha256').update(file).digest('hex')).toBe(digest);
  });

  test('survives seeded fuzzing of every parser', async () => {
    const targets = await outputOf(await build('fuzz'), '1', '4000');
    expect(targets.trim().split('\n')).toHaveLength(14);
  });
});

test.runIf(process.platform === 'linux' && needsCompiler() && needs('valgrind'))(
  'no branch or address depends on a key, by a check that catches one that does',
  async () => {
    const args = ['-q', '--error-exitcode=9', await build('secrets')];
    await outputOf('valgrind', ...args);
    expect(await run('valgrind', [...args, 'leak']).exited).toBe(9);
  },
);

const RISC_V = 'sudo apt install gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf';

test.runIf(needs('riscv64-unknown-elf-gcc', RISC_V))(
  'the library fits its budget on an ESP32-C3',
  async () => {
    const { cipher, link, provisioning, ram } = JSON.parse(
      await outputOf('make', '-s', '--no-print-directory', 'size'),
    );
    expect(cipher).toBeLessThanOrEqual(2.5 * 1024);
    expect(cipher + link + provisioning).toBeLessThanOrEqual(17 * 1024);
    expect(ram).toBeLessThanOrEqual(2 * 1024);
  },
);
