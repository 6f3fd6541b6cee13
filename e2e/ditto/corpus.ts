import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { run, temporaryFolder } from '../support/processes.ts';
import { type Environment, startServerProcess } from '../support/server.ts';
import { DIFFERENCES, type Difference, type Step } from './differences.ts';

const CORPUS = fileURLToPath(new URL('fixtures/http.json', import.meta.url));
const REPLAY = fileURLToPath(new URL('fixtures/replay.mjs', import.meta.url));

export interface Scenario {
  readonly area: string;
  readonly name: string;
  readonly steps: Step[];
}

export const titleOf = ({ area, name }: Scenario): string => `${area}/${name}`;

const scenarios: Scenario[] = JSON.parse(readFileSync(CORPUS, 'utf8'));
const titles = scenarios.map(titleOf);

export function saveCorpus(chosen: Scenario[]): string {
  const path = join(temporaryFolder(), 'corpus.json');
  writeFileSync(path, JSON.stringify(chosen));
  return path;
}

/** Those that differ, with our answers in place of Ditto's. */
export function amend(all: Scenario[], differences: Record<string, Difference>): Scenario[] {
  return all.flatMap((scenario) => {
    const answers = differences[titleOf(scenario)]?.answers;
    if (answers === undefined) return [];
    const steps = scenario.steps.map((step, index) => ({
      ...step,
      expect: { ...step.expect, ...answers[index + 1] },
    }));
    return [{ ...scenario, steps }];
  });
}

/** Each scenario's verdict: `pass`, or what went wrong. */
export async function replay(
  corpus: string,
  url: string,
  subjects: object,
  settleMs = 0,
): Promise<Map<string, string>> {
  const replayer = run(process.execPath, [
    REPLAY,
    corpus,
    url,
    JSON.stringify(subjects),
    `--settle-ms=${settleMs}`,
  ]);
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
    // Search is never behind here, so nothing gets time to settle.
    recorded = await replay(CORPUS, server.url, subjects);
    amended = await replay(saveCorpus(amend(scenarios, DIFFERENCES)), server.url, subjects);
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
