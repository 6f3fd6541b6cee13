import { cpus, loadavg } from 'node:os';
import { clock } from '../../../base/time/clock.ts';
import { isInstalled, runTool, versionOf } from '../emulation/tools.ts';
import { needsMbedtls } from '../model/algorithms.ts';
import { planLine } from '../model/plan.ts';
import type { LabResult, LabTarget } from '../model/schemas.ts';
import { Transcript } from '../model/transcript.ts';
import { HostBuilder } from './host-builder.ts';
import { measureOverMqtt } from './round-trip.ts';
import { type Job, type Measured, skippedResult } from './target.ts';

const NO_COMPILER =
  'Missing cc. Install with: sudo apt install build-essential (macOS: xcode-select --install)';
const NO_MBEDTLS =
  'Missing mbedTLS. Install with: sudo apt install libmbedtls-dev (macOS: brew install mbedtls@3)';

function describe(method: string): LabTarget {
  const name = `Computer (${cpus()[0]?.model.trim() ?? process.arch})`;
  return {
    id: 'host',
    name,
    unit: 'nanoseconds',
    hertz: 1e9,
    emulated: false,
    method,
    measuredAt: clock.now(),
  };
}

export async function measureHost(job: Job): Promise<Measured> {
  const { plan, algorithms, folder, progress } = job;
  if (!isInstalled('cc')) return { target: { ...describe(''), skipped: NO_COMPILER }, results: [] };
  progress(0, 'Building for this computer');
  const builder = new HostBuilder(folder);
  const mbedtls = await builder.mbedtlsVersion();
  const built = algorithms.filter((algorithm) => mbedtls || !needsMbedtls(algorithm));

  const transcript = new Transcript();
  const onOutput = (chunk: Buffer): void => {
    transcript.add(chunk.toString());
    const { rounds } = transcript;
    progress(0.2 + (0.4 * rounds) / plan.samples, `Timing this computer: round ${rounds} of ${plan.samples}`);
  };
  const input = `${planLine(plan, plan.samples)}\n`;
  if (built.length > 0) await runTool(await builder.program(built), [], { input, onOutput });

  const results: LabResult[] = [];
  for (const algorithm of algorithms) {
    if (!built.includes(algorithm)) results.push(skippedResult(algorithm, 'host', NO_MBEDTLS));
    else
      results.push({
        ...transcript.result(algorithm.id, 'host', plan.sizes),
        ...(await builder.footprint(algorithm)),
      });
  }

  const passed = algorithms.filter((_, index) => results[index]?.messages.length);
  const overMqtt = await measureOverMqtt({ ...job, algorithms: passed }, builder);
  const tools = `${await versionOf('cc')}, -O2${mbedtls ? `, mbedTLS ${mbedtls}` : ''}`;
  const method = `CPU time of ${plan.samples} batches, taken in turns. ${tools}.`;
  return { target: { ...describe(method), loadAverage: loadavg()[0] }, results, ...overMqtt };
}
