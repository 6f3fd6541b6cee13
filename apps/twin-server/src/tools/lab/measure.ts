import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ALGORITHMS } from './model/algorithms.ts';
import type { Plan, Progress } from './model/plan.ts';
import type { LabReport } from './model/schemas.ts';
import { measureEmulated } from './targets/emulated.ts';
import { measureHost } from './targets/host.ts';
import { mbedtlsIn } from './targets/mbedtls.ts';
import type { Job, Measured } from './targets/target.ts';

/** Runs a plan, one target after another. It builds in a temporary folder, which it removes. */
export async function measure(plan: Plan, progress: Progress = () => {}): Promise<LabReport> {
  const algorithms = ALGORITHMS.filter(({ id }) => plan.algorithms?.includes(id) ?? true);
  const mbedtls = plan.mbedtls ? mbedtlsIn(plan.mbedtls) : undefined;
  const steps = plan.targets.map(
    (id) => (job: Job) => (id === 'host' ? measureHost(job) : measureEmulated(id, job, mbedtls)),
  );
  const { board } = plan;
  if (board) steps.unshift(async (job) => (await import('./targets/board.ts')).measureBoard(board, job));

  const folder = mkdtempSync(join(tmpdir(), 'twinseal-lab-'));
  const tidy = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  process.once('exit', tidy);
  const measured: Measured[] = [];
  try {
    for (const step of steps) {
      const partly: Progress = (fraction, text) =>
        progress((measured.length + fraction) / steps.length, text);
      measured.push(await step({ plan, algorithms, folder, progress: partly }));
    }
  } finally {
    process.off('exit', tidy);
    tidy();
  }
  return {
    version: 1,
    sizes: plan.sizes,
    associatedSize: plan.associatedSize,
    algorithms,
    targets: measured.map(({ target }) => target),
    results: measured.flatMap(({ results }) => results),
    roundTrips: measured.flatMap(({ roundTrips }) => roundTrips ?? []),
    longRuns: measured.flatMap(({ longRuns }) => longRuns ?? []),
  };
}
