import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryFolder } from '../support/processes.ts';
import { ADMIN_PASSWORD, startServerProcess, twinseal } from '../support/server.ts';

test('devices are imported to a site, moved, followed as a job, and their bundles saved again', async () => {
  const server = await startServerProcess();
  onTestFinished(async () => void (await server.stop()));
  const folder = temporaryFolder();
  const [file, first, again] = ['cold.csv', 'first.zip', 'again.zip'].map((name) => join(folder, name));
  async function run(words: string, exitCode = 0): Promise<string> {
    const command = twinseal(words.split(' '), {
      TWINSEAL_URL: server.url,
      TWINSEAL_PASSWORD: ADMIN_PASSWORD,
    });
    expect(await command.exited, command.stderr).toBe(exitCode);
    return command.stdout;
  }

  await server.addUser('kim');
  await run('site add oslo --time-zone Europe/Oslo');
  expect(await run('site grant oslo kim --role operator')).toMatch(/oslo.*Europe\/Oslo +kim \(operator\)/);
  writeFileSync(file, 'thingId,store\ncold:1,oslo\ncold:2,\n');
  await run(`devices import ${file} --site-column store --out ${first}`);
  const [{ id }] = JSON.parse(await run('job list --json')).items;
  expect(await run(`keys bundles --job ${id} --out ${again}`)).toContain('2 bundles');
  const keysIn = (archive: string) =>
    readFileSync(archive, 'latin1')
      .match(/"key": "\w+"/g)
      ?.sort();
  expect(keysIn(again)).toEqual([expect.any(String), expect.any(String)]);
  expect(keysIn(again)).toEqual(keysIn(first));

  expect(await run('site place oslo cold:2')).toContain('Moved: 1');
  const action = { type: 'command', subject: 'led', timeoutMs: 1 };
  const { jobId } = (await server.admin.post('/api/fleet/bulk', { select: { site: 'oslo' }, action })).body;
  expect(await run(`job show ${jobId} --wait`, 1)).toMatch(
    /2 expired.*cold:1 +expired +Its deadline passed/s,
  );
});
