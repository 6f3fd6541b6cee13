import { shippedPath } from '../../../base/paths.ts';
import { clock } from '../../../base/time/clock.ts';
import { type Core, type CoreId, compilerOf, cores, missingTools } from '../emulation/cores.ts';
import { Emulator, type Sizes } from '../emulation/emulator.ts';
import { ToolError, versionOf } from '../emulation/tools.ts';
import {
  C_FLAGS,
  ENTRIES,
  entriesFlag,
  FOOTPRINT,
  HARNESS,
  needsMbedtls,
  sourcesOf,
  symbolOf,
} from '../model/algorithms.ts';
import { MEGAHERTZ, planLine } from '../model/plan.ts';
import type { LabAlgorithm, LabResult, LabTarget } from '../model/schemas.ts';
import { Transcript } from '../model/transcript.ts';
import { type MbedtlsSource, NO_SOURCE } from './mbedtls.ts';
import { added, compilingOnce, type Job, type Measured, skippedResult } from './target.ts';

const MAIN = shippedPath('lab', 'targets', 'emulated', 'main.c');
/** Of its 2 KB, two messages take most and the stack needs the rest. */
const AVR_LARGEST = 512;

function obstacle(id: CoreId, algorithm: LabAlgorithm, mbedtls?: MbedtlsSource): string | undefined {
  if (!needsMbedtls(algorithm)) return undefined;
  if (id === 'atmega328p') return 'mbedTLS needs a 32-bit int, and this core has a 16-bit one.';
  return mbedtls ? undefined : NO_SOURCE;
}

/** Gives the function that builds and runs one algorithm, in a program of its own. */
async function prepare(id: CoreId, { plan, folder }: Job, mbedtls?: MbedtlsSource) {
  const emulator = new Emulator(cores[id], folder);
  const largest = Math.ceil(Math.max(plan.associatedSize, ...plan.sizes) / 8) * 8;
  const library = id === 'atmega328p' ? undefined : mbedtls;
  const flags = [
    ...C_FLAGS,
    ...(library?.flags ?? []),
    `-DLAB_LARGEST=${largest}`,
    `-DLAB_PLAN="${planLine(plan, 1)}"`,
  ];
  const objectsOf = compilingOnce((source) => emulator.compile(source, flags));
  const footprint = async (objects: string[], kept: string[]): Promise<Sizes> =>
    emulator.sizes(await emulator.link([await emulator.compile(FOOTPRINT, kept), ...objects]));
  const empty = await footprint([], []);

  return async (algorithm: LabAlgorithm): Promise<LabResult> => {
    const own = await objectsOf([
      ...sourcesOf(algorithm),
      ...((needsMbedtls(algorithm) && library?.files) || []),
    ]);
    const entries = await emulator.compile(ENTRIES, [...flags, entriesFlag([algorithm])]);
    const program = await emulator.link([entries, ...(await objectsOf([MAIN, ...HARNESS])), ...own]);
    const transcript = new Transcript();
    transcript.add((await emulator.run(program)).toString());
    if (!transcript.ended) throw new ToolError('The program stopped before its end.');
    const sizes = await footprint(own, [`-DLAB_KEPT=lab_${symbolOf(algorithm)}`]);
    return { ...transcript.result(algorithm.id, id, plan.sizes), ...added(sizes, empty) };
  };
}

export async function measureEmulated(id: CoreId, job: Job, mbedtls?: MbedtlsSource): Promise<Measured> {
  const core: Core = cores[id];
  const { algorithms, progress } = job;
  const largest = id === 'atmega328p' ? AVR_LARGEST : Number.POSITIVE_INFINITY;
  const plan = { ...job.plan, sizes: job.plan.sizes.filter((size) => size <= largest) };
  const tooLarge = `Messages over ${largest} bytes do not fit its RAM.`;
  const skipped =
    missingTools(core) ?? (plan.sizes.length === 0 || plan.associatedSize > largest ? tooLarge : undefined);
  const target: LabTarget = {
    id,
    name: core.name,
    unit: core.counts,
    hertz: MEGAHERTZ[id] * 1e6,
    emulated: true,
    method: '',
    measuredAt: clock.now(),
  };
  if (skipped) return { target: { ...target, skipped }, results: [] };

  const measure = await prepare(id, { ...job, plan }, mbedtls);
  const results: LabResult[] = [];
  for (const algorithm of algorithms) {
    progress(results.length / algorithms.length, `${core.name}: ${algorithm.name}`);
    const reason = obstacle(id, algorithm, mbedtls);
    const failure = (error: unknown): LabResult => {
      if (!(error instanceof ToolError)) throw error;
      return { algorithm: algorithm.id, target: id, failed: error.message.slice(0, 500), messages: [] };
    };
    results.push(reason ? skippedResult(algorithm, id, reason) : await measure(algorithm).catch(failure));
  }
  const library = mbedtls && id !== 'atmega328p' ? `, mbedTLS ${mbedtls.version}` : '';
  const counted = `${id === 'atmega328p' ? 'Cycles' : 'Instructions'} counted under ${core.emulator[0]}, not a real board.`;
  const partly = plan.sizes.length < job.plan.sizes.length ? ` ${tooLarge}` : '';
  const method = `${counted} ${await versionOf(compilerOf(core))}, -O2${library}.${partly}`;
  return { target: { ...target, method }, results };
}
