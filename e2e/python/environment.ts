import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/processes.ts';
import { requires } from '../support/tools.ts';

export const EXAMPLE = join(ROOT, 'examples/python');

/** Debian's Python lacks ensurepip, and so cannot make an environment, until python3-venv is installed. */
const probe = spawnSync('python3', [
  '-c',
  'import ensurepip, sys; assert sys.version_info >= (3, 11); print(sys.executable, sys.version)',
]);

export const needsPython = (): boolean =>
  requires(probe.status === 0, 'Python 3.11 or later, with venv', 'sudo apt install python3-venv');

/** The interpreter of a virtual environment that is kept until Python or the requirements change. */
export function preparePython(): string {
  const requirements = join(EXAMPLE, 'requirements.txt');
  const folder = join(ROOT, 'node_modules/.cache/python-example');
  const [python, stamp] = [join(folder, 'bin/python'), join(folder, 'installed')];
  const wanted = createHash('sha256').update(probe.stdout).update(readFileSync(requirements)).digest('hex');
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
    execFileSync('python3', ['-m', 'venv', '--clear', folder]);
    execFileSync(python, ['-m', 'pip', 'install', '--quiet', '--requirement', requirements]);
    writeFileSync(stamp, wanted);
  }
  return python;
}
