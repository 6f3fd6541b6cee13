import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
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

/**
 * Fastify's own compilers and test client, and the search for files that the static plugin can make. The server
 * uses none, and they would be a sixth of what a start has to parse.
 */
const withoutUnused: Plugin = {
  name: 'without-unused',
  setup(bundler) {
    const filter = /^(@fastify\/(ajv|fast-json-stringify)-compiler|light-my-request|glob)$/;
    bundler.onResolve({ filter }, ({ path, importer }) =>
      /node_modules[\\/](fastify|@fastify[\\/]static)[\\/]/.test(importer)
        ? { path, namespace: 'unused' }
        : null,
    );
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: 'module.exports = {}' }));
  },
};

/**
 * esbuild cuts a chunk for each set of dynamic imports that share code, which would be over a hundred for the
 * features. A server loads them all, so this makes them one import.
 */
const featuresAsOne: Plugin = {
  name: 'features-as-one',
  setup(bundler) {
    let all = { contents: '', resolveDir: '' };
    bundler.onLoad({ filter: /main[\\/]features\.ts$/ }, ({ path }) => {
      const exports: string[] = [];
      const contents = readFileSync(path, 'utf8').replace(/import\(('[^']+')\)/g, (_call, file: string) => {
        const name = `feature${exports.length}`;
        exports.push(`export * as ${name} from ${file};`);
        return `import('all-features').then((all) => all.${name})`;
      });
      all = { contents: exports.join('\n'), resolveDir: dirname(path) };
      return { contents, loader: 'ts' };
    });
    bundler.onResolve({ filter: /^all-features$/ }, ({ path }) => ({ path, namespace: 'features' }));
    bundler.onLoad({ filter: /./, namespace: 'features' }, () => all);
  },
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
    plugins: [inlineWasm, withoutUnused, featuresAsOne],
    // CommonJS dependencies call require() for Node's own modules.
    banner: {
      js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
    },
    // The unpacker of fonts looks for its own folder, though it reads nothing from there.
    define: entry === 'report-worker' ? { __dirname: '""' } : {},
    // V8 keeps all source in memory. Names stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    logLevel: 'warning',
  });
}
