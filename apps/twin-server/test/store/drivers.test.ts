// Node 20 uses better-sqlite3, and Node 24 its own SQLite. Run this through .ci/on-node-24, which names both.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { shippedPath } from '../../src/base/paths.ts';

const { OTHER_NODE } = process.env;

const RELAY = `
  const worker = new (require('node:worker_threads').Worker)(process.argv[1], { execArgv: ['--no-warnings'] });
  process.on('message', (operation) => worker.postMessage(operation));
  worker.on('message', (answer) => process.send(answer));`;

/** The store's worker, in a process of the given Node. */
function startWorker(node: string) {
  const child = spawn(node, ['-e', RELAY, shippedPath('dist', 'sqlite-worker.js')], {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    serialization: 'advanced',
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  return {
    async ask(operation) {
      child.send(operation);
      return (await once(child, 'message'))[0];
    },
    async kill() {
      child.kill('SIGKILL');
      await once(child, 'exit');
    },
  };
}

test.runIf(OTHER_NODE).each([
  ['this Node', process.execPath, OTHER_NODE],
  ['the other Node', OTHER_NODE, process.execPath],
])('a folder of %s locks the other out, and opens whole there after a kill', async (_name, first, second) => {
  const folder = mkdtempSync(join(tmpdir(), 'twinseal-drivers-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [path, lock] = [join(folder, 'data.sqlite'), { kind: 'lock', path: join(folder, 'lock') }];
  const [writer, reader] = [startWorker(first), startWorker(second)];
  const values = ['', 'température 🌡', 0, -1.5, 2 ** 53 - 1, null, new Uint8Array(), Uint8Array.of(0, 255)];

  expect(await writer.ask(lock)).toEqual({ result: undefined });
  await writer.ask({ kind: 'open', path, erases: false });
  await writer.ask({ kind: 'query', path, sql: 'CREATE TABLE cells (value INTEGER)', params: [] });
  const statements = values.map((value) => ({ sql: 'INSERT INTO cells VALUES (?)', params: [value] }));
  expect(await writer.ask({ kind: 'write', path, statements })).toEqual({ result: true });
  expect(await reader.ask(lock)).toMatchObject({ code: 'SQLITE_BUSY' });
  await writer.kill();
  expect(statSync(`${path}-wal`).size).toBeGreaterThan(0);

  await reader.ask({ kind: 'open', path, erases: false });
  const { result } = await reader.ask({ kind: 'query', path, sql: 'SELECT value FROM cells', params: [] });
  expect(result).toEqual(values.map((value) => ({ value })));
});
