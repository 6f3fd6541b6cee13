import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';

/** Writes `FILE.gz` beside each script and style sheet, so that the server never compresses them. */
function precompress(): Plugin {
  return {
    name: 'precompress',
    async writeBundle({ dir = '.' }) {
      const assets = join(dir, 'assets');
      for (const name of await readdir(assets)) {
        if (!/\.(js|css)$/.test(name)) continue;
        await writeFile(join(assets, `${name}.gz`), gzipSync(await readFile(join(assets, name))));
      }
    },
  };
}

/** Several pages draw maps and charts or write firmware, and the others must not pay for that. */
const HEAVY = /leaflet|uplot|esptool|[\\/]ui[\\/](?:map|plot)/;

export default defineConfig({
  root: fileURLToPath(new URL('.', import.meta.url)),
  plugins: [react(), precompress()],
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    reportCompressedSize: false,
    // The content security policy allows no font from a data: address.
    assetsInlineLimit: 0,
    // Otherwise a page needs two dozen tiny files, and a browser asks for six at a time.
    rolldownOptions: {
      output: {
        codeSplitting: { groups: [{ name: 'shared', minShareCount: 3, test: (id) => !HEAVY.test(id) }] },
      },
    },
  },
  server: { proxy: { '/api': `http://127.0.0.1:${process.env.TWINSEAL_HTTP_PORT ?? 8080}` } },
});
