import { openSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { ReadStream } from 'node:tty';
import { SetupError } from '../../base/errors.ts';

/** From the environment, or else from the terminal itself, since standard input may carry data. */
export async function bundlePassphrase(): Promise<string> {
  const given = process.env.TWINSEAL_BUNDLE_PASSPHRASE;
  if (given) return given;
  if (!process.stderr.isTTY) {
    throw new SetupError('This bundle is protected. Set TWINSEAL_BUNDLE_PASSPHRASE to its passphrase.');
  }
  const input = new ReadStream(openSync(process.platform === 'win32' ? '\\\\.\\CONIN$' : '/dev/tty', 'r+'));
  const noEcho = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input, output: noEcho, terminal: true });
  const interrupted = new AbortController();
  terminal.on('close', () => interrupted.abort());
  process.stderr.write('Passphrase of the bundle: ');
  try {
    return await terminal.question('', { signal: interrupted.signal });
  } catch {
    throw new SetupError('No passphrase was given.');
  } finally {
    process.stderr.write('\n');
    terminal.close();
    input.destroy();
  }
}
