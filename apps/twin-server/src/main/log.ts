import { type Logger, pino } from 'pino';
import { printable } from '../base/cli/output.ts';
import type { Settings } from '../base/settings/settings.ts';

function writeForPeople(line: string): void {
  const { level, time, msg, err, pid: _pid, hostname: _hostname, ...fields } = JSON.parse(line);
  const details = Object.entries(fields).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  const summary = printable(
    [new Date(time).toTimeString().slice(0, 8), level.padEnd(5), msg, ...details].join(' '),
  );
  process.stderr.write(err?.stack ? `${summary}\n${err.stack}\n` : `${summary}\n`);
}

/** One JSON object a line on stderr, or plain lines when that is a terminal. */
export function createLog(level: Settings['logLevel']): Logger {
  const options = { level, formatters: { level: (label: string) => ({ level: label }) } };
  return pino(options, process.stderr.isTTY ? { write: writeForPeople } : process.stderr);
}
