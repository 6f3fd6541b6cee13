import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import typesOf, { astToString } from 'openapi-typescript';

/** Starts the built command on loopback and an empty folder, and asks it to describe its API. */
async function fetchDocument(command: string): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'twinseal-api-'));
  const flags = ['--data-dir', folder, '--http-port', '0', '--mqtt-host', '127.0.0.1', '--mqtt-port', '0'];
  // The developer's own settings could point it at their database.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^TWINSEAL_/.test(name)));
  const server = spawn(process.execPath, [command, 'serve', ...flags], {
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const closed = once(server, 'close');
  let log = '';
  server.stderr.on('data', (chunk) => {
    log += chunk;
  });
  try {
    for await (const line of createInterface(server.stdout)) {
      const url = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0];
      if (!url) continue;
      const response = await fetch(`${url}/api/docs/openapi.json`);
      if (response.ok) return await response.text();
      break;
    }
  } finally {
    server.kill();
    server.stdout.resume();
    await closed;
    rmSync(folder, { recursive: true, force: true });
  }
  throw new Error(`The server did not describe its API.\n${log}`);
}

/** Writes the types of every route to `file`, from the server's OpenAPI document. */
export async function writeApiTypes(command: string, file: string): Promise<void> {
  const options = { defaultNonNullable: false, emptyObjectsUnknown: true };
  const types = astToString(await typesOf(JSON.parse(await fetchDocument(command)), options));
  writeFileSync(file, `// Written by \`pnpm typecheck\` from the server's OpenAPI document.\n${types}`);
}
