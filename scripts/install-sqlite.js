// Runs after an install. Node has its own SQLite from 22.13 on, and an older one needs better-sqlite3.
// That is no ordinary dependency, since npm would then compile it on every Node, slowly and in silence.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { step } from './progress.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const advice = 'It needs a C++ compiler, make and Python. Node 22.13 or later needs none of this.';
// The settings of a global install would send the driver to the global folder too.
const env = { ...process.env, npm_config_global: 'false', npm_config_location: 'project' };

/** Looks where the server will. */
function findDriver() {
  const places = createRequire(join(dist, 'twinseal.js')).resolve.paths('better-sqlite3');
  return places.map((place) => join(place, 'better-sqlite3')).find((folder) => existsSync(folder));
}

function works(folder) {
  return spawnSync(process.execPath, ['-e', 'require(".")(":memory:")'], { cwd: folder }).status === 0;
}

// npm also installs in the clone of a git URL, which it only packs.
if (process.env._PACOTE_NO_PREPARE_ || process.getBuiltinModule?.('node:sqlite')) process.exit();

if (!findDriver()) {
  const { peerDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const driver = `"better-sqlite3@${peerDependencies['better-sqlite3']}"`;
  const command = `npm install --prefix dist --no-save --ignore-scripts ${driver}`;
  await step('Fetching SQLite', command, { cwd: root, env });
}
if (!works(findDriver())) {
  // Its own -O3 takes much longer.
  const quickly = { CFLAGS: '-O1', CXXFLAGS: '-O1', JOBS: 'max' };
  const title = `Downloading or compiling SQLite for Node ${process.versions.node} (Node 22.13 and later skip this)`;
  await step(title, 'npm run install', { cwd: findDriver(), env: { ...quickly, ...env }, advice });
}
