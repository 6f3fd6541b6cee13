import { openSync, readFileSync, writeFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { BundleError, type LogEntry, type LogStorage, type StoredLog } from '@twinseal/envelope';
import { flushed, replaceFile } from './files.ts';

const FORMAT = 'twinseal-readings';

/** A line for the head and one for each reading, as a CRC-32 and JSON. The file is made at the first write. */
export function logInFile(path: string, onProblem: (message: string) => void = () => undefined): LogStorage {
  const attempt = (write: () => void): boolean => {
    try {
      write();
      return true;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      onProblem(`Cannot write to ${path} (${code}), so readings wait in memory only.`);
      return false;
    }
  };
  return {
    load: () => load(path),
    append: (entries) =>
      attempt(() =>
        flushed(openSync(path, 'a'), (file) => writeFileSync(file, entries.map(entryLine).join(''))),
      ),
    replace: ({ head, entries }) =>
      attempt(() =>
        replaceFile(path, line({ format: FORMAT, version: 1, ...head }) + entries.map(entryLine).join('')),
      ),
  };
}

function load(path: string): StoredLog | undefined {
  let text: string;
  try {
    text = readFileSync(path, 'utf8');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return undefined;
    throw new BundleError(`${path}, which holds readings that are not delivered, cannot be read (${code}).`);
  }
  const [first, ...rest] = text.replace(/\n$/, '').split('\n').map(checked);
  const head = JSON.parse(first ?? '{}');
  if (head.format !== FORMAT || head.version !== 1)
    throw new BundleError(
      `${path} is damaged, or from a newer Twinseal. Move it away to go on without its readings.`,
    );
  // A last line without its end would run into the next one, so an entry stands for the cut.
  const cut = text.endsWith('\n') || rest.at(-1) === undefined ? [] : [null];
  return { head, entries: [...rest.map(readEntry), ...cut] };
}

function line(value: unknown): string {
  const json = JSON.stringify(value);
  return `${crc32(json)} ${json}\n`;
}

/** The line's JSON, unless it is torn or damaged. */
function checked(text: string): string | undefined {
  const json = text.slice(text.indexOf(' ') + 1);
  return text === `${crc32(json)} ${json}` ? json : undefined;
}

function entryLine(entry: LogEntry | null): string {
  return line(entry && { ...entry, patch: Buffer.from(entry.patch).toString('base64') });
}

function readEntry(json: string | undefined): LogEntry | null {
  const entry = JSON.parse(json ?? 'null');
  return entry && { ...entry, patch: Buffer.from(entry.patch, 'base64') };
}
