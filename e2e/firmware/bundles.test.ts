import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { freePort, ROOT, run, temporaryFolder } from '../support/processes.ts';
import { build, EXAMPLE_BUNDLE, needsCompiler, untilSaid } from './support.ts';

const { key: KEY } = EXAMPLE_BUNDLE;
const broker = { ...EXAMPLE_BUNDLE.broker, url: `mqtt://127.0.0.1:${await freePort()}` };
const bundle = { ...EXAMPLE_BUNDLE, broker };
const changed = (changes: object) => JSON.stringify({ ...bundle, ...changes });
const withBroker = (changes: object) => changed({ broker: { ...broker, ...changes } });

describe.runIf(needsCompiler())('the host build without mbedTLS', () => {
  async function start(text: string | undefined, state?: string) {
    const path = join(temporaryFolder(), 'my bundle.json');
    if (text !== undefined) writeFileSync(path, text);
    if (state !== undefined) writeFileSync(`${path}.state`, state);
    return run(await build('host', 'MBEDTLS=no'), [path]);
  }

  test.each([
    ['No such file', undefined],
    ['not valid JSON', ''],
    ['not valid JSON', changed({}).slice(0, -1)],
    ['not valid JSON', '['.repeat(60_000)],
    ['over 64 KiB', changed({ padding: ' '.repeat(65_536) })],
    ['lacks "format"', '[]'],
    ['protected by a passphrase', changed({ format: 'twinseal-locked-bundle' })],
    ['needs a newer Twinseal', changed({ version: 2 })],
    ['"handle" must be 16', changed({ handle: 'A0A1A2A3A4A5A6A7' })],
    ['"key" must be 32', changed({ key: `${KEY}00` })],
    ['"keyVersion" must be', changed({ keyVersion: 1.5 })],
    ['"keyVersion" must be', changed({ keyVersion: 2 ** 32 })],
    ['"suite" must be', changed({ suite: 'rot13' })],
    ['"broker.url" is missing', changed({ broker: null })],
    ['"broker.password" must be text', withBroker({ password: 7 })],
    ['without + or #', withBroker({ topicPrefix: 'a/#' })],
    ['must start with mqtt://', withBroker({ url: 'http://127.0.0.1' })],
    ['no valid port', withBroker({ url: 'mqtt://127.0.0.1:70000' })],
    ['WebSocket address', withBroker({ url: 'ws://127.0.0.1' })],
    ['mqtts:// address needs mbedTLS', withBroker({ url: 'mqtts://127.0.0.1' })],
    ['aes-128-gcm, needs mbedTLS', changed({ suite: 'aes-128-gcm' })],
  ])('says of a bad bundle: %s', async (message, text) => {
    const firmware = await start(text);
    expect(await firmware.exited).toBe(1);
    expect(firmware.stderr).toContain(message);
    expect(firmware.stdout + firmware.stderr).not.toContain(KEY);
  });

  test('stops at a damaged state file, which may hold the only key', async () => {
    const firmware = await start(changed({}), '{"format":"twinseal-st');
    expect(await firmware.exited).toBe(1);
    expect(firmware.stderr).toContain('.state is not a state file');
  });

  test('ends with the shell that pnpm runs it from', async () => {
    const path = join(temporaryFolder(), 'bundle.json');
    writeFileSync(path, changed({}));
    const env = { ...process.env, npm_lifecycle_event: 'firmware:host' };
    const shell = run('sh', ['-c', 'sh firmware/run-host.sh "$0"; true', path], { cwd: ROOT, env });
    await untilSaid(shell, 'trying again');
    // This resolves only when the device too has let go of the shell's output.
    expect(await shell.stop()).toBe(null);
  });

  test('takes a byte order mark, escapes and unknown fields, and waits for its broker', async () => {
    const text = changed({ later: [{ key: 'x' }, -1.5e3, '"😀'] }).replace('mqtt://', '\\u006dqtt:\\/\\/');
    const firmware = await start(`\uFEFF${text}\r\n`);
    await untilSaid(firmware, `No connection to ${broker.url}, trying again`);
    expect(await firmware.stop()).toBe(0);
  });
});
