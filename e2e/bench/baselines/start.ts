import { join } from 'node:path';
import { accepts, freePort, ROOT, type Running, run, untilReady } from '../../support/processes.ts';

/** Starts one of the bare servers of this folder in a process of its own. */
export async function startBaseline(
  name: 'aedes' | 'fastify',
  ...args: string[]
): Promise<{ process: Running; port: number }> {
  const port = await freePort();
  const script = join(import.meta.dirname, `${name}.ts`);
  const running = run(process.execPath, ['--import', 'tsx', script, `${port}`, ...args], { cwd: ROOT });
  await untilReady(running, () => accepts(port));
  return { process: running, port };
}
