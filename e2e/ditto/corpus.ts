import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { run, temporaryFolder } from '../support/processes.ts';
import { type Environment, startServerProcess } from '../support/server.ts';
import { DIFFERENCES, type Step } from './differences.ts';

const CORPUS = fileURLToPath(new URL('fixtures/http.json', import.meta.url));
const REPLAY = fileURLToPath(new URL('fixtures/replay.mjs', import.meta.url));

const scenarios: { area: string; name: string; steps: Step[] }[] = JSON.parse(readFileSync(CORPUS, 'utf8'));
const titles = scenarios.map(({ area, name }) => `${area}/${name}`);

function saveAmendedCorpus(): string {
  const amended = scenarios.flatMap((scenario) => {
    const answers = DIFFERENCES[`${scenario.area}/${scenario.name}`]?.answers;
    if (answers === undefined) return [];
    const steps = scenario.steps.map((step, index) => ({
      ...step,
      expect: { ...step.expect, ...answers[index + 1] },
    }));
    return [{ ...scenario, steps }];
  });
  const path = join(temporaryFolder(), 'amended.json');
  writeFileSync(path, JSON.stringify(amended));
  return path;
}

/** Each scenario's verdict: `pass`, or what went wrong. */
async function replay(corpus: string, url: string, subjects: object): Promise<Map<string, string>> {
  // Search is never behind here, so nothing gets time to settle.
  const replayer = run(process.execPath, [REPLAY, corpus, url, JSON.stringify(subjects), '--settle-ms=0']);
  await replayer.exited;
  const verdicts = replayer.stdout.matchAll(/^(?:pass (.+)|FAIL (.+?): (.+\n.+))$/gm);
  return new Map(
    [...verdicts].map(([, passed, failed, problem]) => [passed ?? failed ?? '', problem ?? 'pass']),
  );
}

/** Declares a test for each scenario recorded with Ditto, against a server with the given settings. */
export function testCorpus(environment: () => Promise<Environment>): void {
  let recorded: Map<string, string>;
  let amended: Map<string, string>;

  beforeAll(async () => {
    const server = await startServerProcess(await environment());
    const subjects: Record<string, object> = {};
    for (const name of ['alice', 'bob', 'carol']) {
      subjects[name] = { id: `local:${name}`, headers: (await server.addUser(name)).headers };
    }
    recorded = await replay(CORPUS, server.url, subjects);
    amended = await replay(saveAmendedCorpus(), server.url, subjects);
    await server.stop();
  });

  test.each(titles.filter((title) => !(title in DIFFERENCES)))('%s', (title) => {
    expect(recorded.get(title)).toBe('pass');
  });

  test.each(Object.entries(DIFFERENCES).map(([title, { why }]) => [title, why]))(
    '%s differs only in that %s',
    (title) => {
      expect(recorded.get(title)).toMatch(/^step/);
      expect(amended.get(title)).toBe('pass');
    },
  );
}
