import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { PassThrough, type Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { ZipFile } from 'yazl';
import { BOM, spreadsheetRows } from '../../base/csv/write.ts';
import type { Json } from '../../base/json/json.ts';
import type { Manifest } from './format.ts';

const ROWS_PER_TURN = 500;

export type WriteRows = (rows: readonly (readonly Json[])[]) => Promise<void>;

/** A zip that is written one file after another, no faster than it is read. It notes the hash of each. */
export class Archive {
  readonly files: Manifest['files'] = [];
  readonly #zip = new ZipFile();
  readonly #mtime: Date;
  readonly #signal: AbortSignal;

  constructor(madeAt: number, signal: AbortSignal) {
    this.#mtime = new Date(madeAt);
    this.#signal = signal;
  }

  get output(): Readable {
    return this.#zip.outputStream as Readable;
  }

  add(name: string, content: Buffer): Promise<void> {
    return this.#file(name, (write) => write(content));
  }

  addTable<Result>(
    name: string,
    columns: readonly string[],
    fill: (write: WriteRows) => Promise<Result>,
  ): Promise<Result> {
    return this.#file(name, async (write) => {
      await write(Buffer.from(BOM + spreadsheetRows([columns])));
      return fill(async (rows) => {
        for (let start = 0; start < rows.length; start += ROWS_PER_TURN) {
          await write(Buffer.from(spreadsheetRows(rows.slice(start, start + ROWS_PER_TURN))));
          await nextTurn();
        }
      });
    });
  }

  end(): void {
    this.#zip.end();
  }

  async #file<Result>(
    name: string,
    fill: (write: (bytes: Buffer) => Promise<void>) => Promise<Result>,
  ): Promise<Result> {
    const [stream, hash, signal] = [
      new PassThrough({ highWaterMark: 256 * 1024 }),
      createHash('sha256'),
      this.#signal,
    ];
    let bytes = 0;
    this.#zip.addReadStream(stream, name, { mtime: this.#mtime });
    const result = await fill(async (part) => {
      signal.throwIfAborted();
      hash.update(part);
      bytes += part.length;
      if (!stream.write(part)) await once(stream, 'drain', { signal });
    });
    // Waits for its turn in the zip, so that small files do not pile up before a slow reader.
    await once(stream.end(), 'end', { signal });
    this.files.push({ name, bytes, sha256: hash.digest('hex') });
    return result;
  }
}
