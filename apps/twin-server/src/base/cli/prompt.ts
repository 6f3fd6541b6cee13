import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { SetupError } from '../errors.ts';

/** Reads one line from standard input, unseen if that is a terminal. */
export async function readSecret(question: string): Promise<string> {
  const terminal = process.stdin.isTTY === true;
  const silence = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output: silence, terminal });
  if (terminal) process.stderr.write(question);
  try {
    for await (const line of lines) return line;
    throw new SetupError('No password was given.');
  } finally {
    lines.close();
    if (terminal) process.stderr.write('\n');
  }
}
