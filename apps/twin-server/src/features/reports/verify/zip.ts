import { stat } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { type Entry, type Options, open, type ZipFile } from 'yauzl';
import { FILES } from '../format.ts';

const MAX_ENTRIES = 10_000;
/** Readings shrink to between a fifth and a thirtieth. */
const MAX_RATIO = 200;
const FREE_BYTES = 16 * 2 ** 20;
const MAX_UNPACKED_BYTES = 64 * 2 ** 30;

/** The files of a zip that anyone may have made. Nothing is written to disk, and no file gives more than it states. */
export class Zip {
  readonly #file: ZipFile;
  /** By name, without a folder that was put around the report when it was zipped anew. */
  readonly entries = new Map<string, Entry>();

  private constructor(file: ZipFile) {
    this.#file = file;
  }

  static async open(path: string): Promise<Zip> {
    const found = await stat(path);
    if (!found.isFile()) throw new Error('it is not a file. Name the zip itself');
    const zip = new Zip(
      await promisify<string, Options, ZipFile>(open)(path, { lazyEntries: true, autoClose: false }),
    );
    try {
      await zip.#list(Math.min(MAX_UNPACKED_BYTES, FREE_BYTES + MAX_RATIO * found.size));
      return zip;
    } catch (error) {
      zip.close();
      throw error;
    }
  }

  stream(name: string): Promise<Readable> {
    const entry = this.entries.get(name);
    if (!entry) return Promise.reject(new Error('it is missing'));
    return promisify<Entry, Readable>(this.#file.openReadStream).call(this.#file, entry);
  }

  async read(name: string, maxBytes: number): Promise<Buffer> {
    if ((this.entries.get(name)?.uncompressedSize ?? 0) > maxBytes)
      throw new Error(`it has over ${maxBytes} bytes`);
    return buffer(await this.stream(name));
  }

  close(): void {
    this.#file.close();
  }

  async #list(maxBytes: number): Promise<void> {
    const file = this.#file;
    if (file.entryCount > MAX_ENTRIES) throw new Error(`it has over ${MAX_ENTRIES} files`);
    const all: Entry[] = [];
    await new Promise((resolve, reject) => {
      file
        .on('error', reject)
        .on('end', resolve)
        .on('entry', (entry: Entry) => {
          if (!entry.fileName.endsWith('/')) all.push(entry);
          file.readEntry();
        });
      file.readEntry();
    });
    if (all.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > maxBytes)
      throw new Error(`it would unpack to over ${MAX_RATIO} times its size, or over 64 GB`);
    const names = all.map(({ fileName }) => fileName);
    const nested = names.includes(FILES.manifest)
      ? undefined
      : names.find((name) => name.endsWith(`/${FILES.manifest}`));
    const folder = nested?.slice(0, -FILES.manifest.length) ?? '';
    for (const entry of all) {
      const { fileName } = entry;
      const name = fileName.startsWith(folder) ? fileName.slice(folder.length) : `../${fileName}`;
      // A zip program might show the other one.
      if (this.entries.has(name)) throw new Error(`it holds ${name} twice`);
      this.entries.set(name, entry);
    }
  }
}
