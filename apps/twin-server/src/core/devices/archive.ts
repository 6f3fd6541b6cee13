import { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Bundle } from '@twinseal/envelope';

const MAX_STEM_LENGTH = 100;
const FILES_PER_TURN = 200;
const UNIX = 3;

/** A name that is safe on every file system, whatever the thing is called. */
export function bundleFileName(thingId: string, copy = 1): string {
  const stem = thingId.replace(/[^\w-]+/g, '_').slice(0, MAX_STEM_LENGTH);
  return `${stem}${copy > 1 ? `.${copy}` : ''}.bundle.json`;
}

export function bundleText(bundle: object): string {
  return `${JSON.stringify(bundle, null, 2)}\n`;
}

/** One file per bundle, readable by its owner alone once unpacked. `notes` are further files, by name. */
export function zipBundles(bundles: readonly Bundle[], notes: Record<string, string> = {}): Readable {
  return Readable.from(zip(filesOf(bundles, notes)));
}

function* filesOf(
  bundles: readonly Bundle[],
  notes: Record<string, string>,
): Iterable<[name: string, text: string]> {
  yield* Object.entries(notes);
  const copies = new Map<string, number>();
  for (const bundle of bundles) {
    // Ids that differ only in case or punctuation would otherwise overwrite each other.
    const name = bundleFileName(bundle.thingId).toLowerCase();
    const copy = (copies.get(name) ?? 0) + 1;
    copies.set(name, copy);
    yield [bundleFileName(bundle.thingId, copy), bundleText(bundle)];
  }
}

async function* zip(files: Iterable<[name: string, text: string]>): AsyncIterable<Buffer> {
  const { Zip, ZipPassThrough } = await import('fflate');
  const chunks: Uint8Array[] = [];
  const archive = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  let count = 0;
  for (const [name, text] of files) {
    const file = Object.assign(new ZipPassThrough(name), { os: UNIX, attrs: 0o100600 << 16 });
    archive.add(file);
    file.push(Buffer.from(text), true);
    if (++count % FILES_PER_TURN > 0) continue;
    yield Buffer.concat(chunks.splice(0));
    await nextTurn();
  }
  archive.end();
  yield Buffer.concat(chunks);
}
