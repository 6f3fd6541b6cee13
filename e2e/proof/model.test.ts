// Checks each Promela model exhaustively with spin, and again with each of its safeguards taken out.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { needsCompiler } from '../firmware/support.ts';
import { run, temporaryFolder } from '../support/processes.ts';
import { needs } from '../support/tools.ts';

const MODELS = ['handshake', 'commands', 'rotation', 'log', 'update'];

function safeguardsOf(path: string) {
  const source = readFileSync(path, 'utf8');
  const listed = [...source.matchAll(/^ {2}(\w+),? +\/\* (G\d+) \*\/$/gm)];
  const used = new Set([...source.matchAll(/HAS\((\w+)\)/g)].map(([, name]) => name));
  expect(new Set(listed.map(([, name]) => name))).toEqual(used);
  return listed.map(([, name, guarantee], index) => [guarantee, name, listed.length - index] as const);
}

describe.runIf(needs('spin') && needsCompiler()).each(MODELS)('the model of the %s', (name) => {
  const path = join(import.meta.dirname, 'model', `${name}.pml`);
  const cwd = temporaryFolder();

  async function outputOf(command: string, args: string[], without = 0) {
    const running = run(command, args, { cwd, env: { ...process.env, WITHOUT: String(without) } });
    expect(await running.exited, running.stdout + running.stderr).toBe(0);
    return running.stdout;
  }

  const verify = (without?: number) => outputOf('./pan', ['-n', '-m300000', '-w22'], without);

  beforeAll(async () => {
    await outputOf('spin', ['-a', path]);
    await outputOf('cc', ['-w', '-O1', '-DSAFETY', '-DNOREDUCE', '-o', 'pan', 'pan.c']);
  });

  test('keeps its guarantees in every state', async () => {
    const report = await verify();
    expect(report).toMatch(/Full statespace search.*errors: 0\n/s);
    expect(report).not.toMatch(/too small|not completed/);
  });

  test.each(safeguardsOf(path))('breaks %s without %s', async (guarantee, _name, number) => {
    expect(await verify(number)).toContain(`assertion violated (${guarantee}&&`);
  });
});
