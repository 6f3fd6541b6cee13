import { existsSync, readFileSync, rmSync } from 'node:fs';
import type { Crash, Restart } from '@twinseal/envelope';
import { replaceFile } from './files.ts';

/** The files of the devices that are running. */
const watched = new Set<string>();

/** An exception that ends the process is left in a file, which the next start reports. */
export class CrashFile {
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  /** Starts to watch, and says how the last run ended. */
  watch(version: string | null): Restart {
    if (watched.size === 0) process.on('uncaughtExceptionMonitor', noteCrash);
    watched.add(this.#path);
    const crash: Crash | null = existsSync(this.#path) ? JSON.parse(readFileSync(this.#path, 'utf8')) : null;
    return { reason: crash ? 'crash' : 'started', version, build: null, crash };
  }

  forget(): void {
    rmSync(this.#path, { force: true });
  }

  stop(): void {
    watched.delete(this.#path);
    if (watched.size === 0) process.off('uncaughtExceptionMonitor', noteCrash);
  }
}

/** The message is left out, since it may quote a secret. */
function noteCrash(thrown: unknown): void {
  if (process.listenerCount('uncaughtException') > 0) return;
  const error: NodeJS.ErrnoException =
    thrown instanceof Error ? thrown : { name: 'Thrown value', message: '' };
  const backtrace = [...(error.stack ?? '').matchAll(/^ {4}at (.*)$/gm)].map(([, frame = '']) => frame);
  const cause = error.code ? `${error.name} ${error.code}` : error.name;
  const crash: Crash = { build: null, cause, backtrace, registers: {} };
  for (const path of watched) {
    try {
      replaceFile(path, JSON.stringify(crash));
    } catch {
      // The exception that ends the process is the one to show.
    }
  }
}
