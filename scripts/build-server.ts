import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';

const entryPoints = {
  twinseal: 'apps/twin-server/src/main/twinseal.ts',
  'sqlite-worker': 'apps/twin-server/src/storage/embedded/worker.ts',
  'report-worker': 'apps/twin-server/src/features/reports/pdf/worker.ts',
};

type Entry = keyof typeof entryPoints;

/** The Kafka client's WebAssembly is a file beside its module, which a bundle lacks. This entry has it inline. */
const inlineWasm: Plugin = {
  name: 'inline-wasm',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^@platformatic\/wasm-utils$/ }, ({ path, kind, resolveDir }) =>
      bundler.resolve(`${path}/bundled`, { kind, resolveDir }),
    ),
};

/** Bundles the server into `dist/`. A few large files start much faster than thousands of modules. */
export async function buildServer(entry: Entry): Promise<void> {
  await build({
    absWorkingDir: fileURLToPath(new URL('..', import.meta.url)),
    entryPoints: { [entry]: entryPoints[entry] },
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    conditions: ['twinseal-source'],
    external: ['better-sqlite3', 'serialport', 'pg-native'],
    plugins: [inlineWasm],
    // CommonJS dependencies call require() for Node's own modules.
    banner: {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    },
    // The unpacker of fonts looks for its own folder, though it reads nothing from there.
    define: entry === 'report-worker' ? { __dirname: '""' } : {},
    logLevel: 'warning',
  });
}
