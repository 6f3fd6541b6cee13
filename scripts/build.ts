// Builds the server and the dashboard, skipping what is up to date. TWINSEAL_SKIP_WEB=1 leaves the dashboard out.
// With --api-types it writes the dashboard's API types in its place, which only the type checker reads.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildServer } from './build-server.ts';
import { copyFonts } from './copy-fonts.ts';

interface Target {
  readonly sources: string[];
  readonly product: string;
  build(): unknown;
}

const root = fileURLToPath(new URL('..', import.meta.url));

const SERVER_SOURCES = ['apps/twin-server/src', 'packages/envelope/src', 'packages/device/src', 'scripts'];
const API_TYPES = 'apps/web/src/lib/openapi.d.ts';

const targets: Record<'server' | 'types' | 'dashboard', Target> = {
  server: {
    sources: SERVER_SOURCES,
    product: 'dist/twinseal.js',
    build: async () => {
      await Promise.all([
        buildServer('twinseal'),
        buildServer('sqlite-worker'),
        buildServer('report-worker'),
      ]);
      copyFonts();
      copyApiBrowser();
    },
  },
  types: {
    sources: SERVER_SOURCES,
    product: API_TYPES,
    build: async () => {
      const { writeApiTypes } = await import('./api-types/write.ts');
      await writeApiTypes(join(root, targets.server.product), join(root, API_TYPES));
    },
  },
  dashboard: {
    sources: ['apps/web'],
    product: 'dist/web/index.html',
    build: () => {
      const vite = ['node_modules/vite/bin/vite.js', 'build', '--logLevel', 'warn'];
      const output = ['--outDir', join(root, 'dist/web'), '--emptyOutDir'];
      execFileSync(process.execPath, [...vite, ...output], {
        cwd: join(root, 'apps/web'),
        // A test runner sets this to `test`, which would give React's development build.
        env: { ...process.env, NODE_ENV: 'production' },
        stdio: ['ignore', 2, 2],
      });
    },
  },
};

/** Swagger UI is served from our own files, so that it works without the internet. */
function copyApiBrowser(): void {
  const library = join(root, 'apps/twin-server/node_modules/@fastify/swagger-ui/static');
  cpSync(join(root, 'apps/twin-server/src/api/operations/api-browser'), join(root, 'dist/api-browser'), {
    recursive: true,
  });
  for (const file of ['swagger-ui-bundle.js', 'swagger-ui.css']) {
    cpSync(join(library, file), join(root, 'dist/api-browser', file));
  }
}

function filesUnder(folder: string): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => name !== 'node_modules' && join(folder, name) !== join(API_TYPES))
    .flatMap((entry) =>
      entry.isDirectory() ? filesUnder(join(folder, entry.name)) : join(folder, entry.name),
    );
}

function fingerprint(sources: string[]): string {
  const hash = createHash('sha256');
  for (const file of ['package.json', 'pnpm-lock.yaml', ...sources.flatMap(filesUnder)]) {
    hash.update(file).update(readFileSync(join(root, file)));
  }
  return hash.digest('hex');
}

async function refresh(name: keyof typeof targets): Promise<void> {
  const target = targets[name];
  const stamp = join(root, 'dist', `.${name}.stamp`);
  const current = fingerprint(target.sources);
  const built = existsSync(stamp) && existsSync(join(root, target.product));
  if (built && readFileSync(stamp, 'utf8') === current) return;
  console.error(`Building the ${name}…`);
  await target.build();
  writeFileSync(stamp, current);
}

// Chunks of earlier builds stay otherwise, since a running server may yet import one.
if (process.argv.includes('--clean')) rmSync(join(root, 'dist'), { recursive: true, force: true });
mkdirSync(join(root, 'dist'), { recursive: true });
await refresh('server');
if (process.argv.includes('--api-types')) await refresh('types');
else if (!process.env.TWINSEAL_SKIP_WEB) await refresh('dashboard');
