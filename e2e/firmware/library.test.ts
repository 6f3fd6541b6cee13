import { describe, expect, test } from 'vitest';
import { run } from '../support/processes.ts';
import { build, needsCompiler } from './support.ts';

describe.runIf(needsCompiler())('the C library', () => {
  test('passes its unit tests under AddressSanitizer and UBSan', async () => {
    const unit = run(await build('unit'), []);
    expect([await unit.exited, unit.stderr]).toEqual([0, '']);
    expect(unit.stdout).toMatch(/\n\d\d+ passed\n$/);
  });
});
