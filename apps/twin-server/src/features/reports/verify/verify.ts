import { createHash, createPublicKey, type KeyObject, verify } from 'node:crypto';
import { Check } from 'typebox/value';
import { messageOf } from '../../../base/errors.ts';
import { FILES, fingerprintOf, MAX_DAYS, Manifest } from '../format.ts';
import { recompute } from './recompute.ts';
import { Zip } from './zip.ts';

const MAX_MANIFEST_BYTES = 8 * 2 ** 20;
const MAX_KEY_BYTES = 1024;

export interface Verdict {
  /** None if the report is as it was signed. */
  readonly problems: string[];
  /** The fingerprint of the key, if its signature on the manifest holds. */
  readonly signer?: string | undefined;
  readonly about?: {
    readonly site: string;
    readonly from: string;
    readonly to: string;
    readonly madeAt: string;
    readonly madeBy: string;
    readonly files: number;
    readonly readings: number;
  };
}

export async function verifyReport(path: string, pinned?: string): Promise<Verdict> {
  let zip: Zip;
  try {
    zip = await Zip.open(path);
  } catch (error) {
    return { problems: [`${path} cannot be read as a zip: ${messageOf(error).replace(/\.$/, '')}.`] };
  }
  try {
    return await check(zip, pinned);
  } catch (error) {
    return { problems: [messageOf(error)] };
  } finally {
    zip.close();
  }
}

async function check(zip: Zip, pinned: string | undefined): Promise<Verdict> {
  const text = await reading(FILES.manifest, () => zip.read(FILES.manifest, MAX_MANIFEST_BYTES));
  const manifest = await reading(FILES.manifest, async () => parseManifest(text));
  const problems: string[] = [];
  const note = (error: unknown): undefined => void problems.push(messageOf(error));
  const signer = await signerOf(zip, text).catch(note);
  if (signer && pinned && signer !== pinned)
    problems.push(`It was not signed by ${pinned}, but by another key.`);
  problems.push(...(await compareFiles(zip, manifest)));
  const worked = problems.length > 0 ? undefined : await recompute(zip, manifest).catch(note);
  if (!worked || worked.problems.length > 0)
    return { problems: [...new Set([...problems, ...(worked?.problems ?? [])])], signer };
  const { site, days, madeAt, madeBy, files } = manifest;
  const period = { from: days[0] ?? '', to: days.at(-1) ?? '' };
  return {
    problems,
    signer,
    about: { site: site.name, ...period, madeAt, madeBy, files: files.length, readings: worked.readings },
  };
}

/** Names the file in whatever goes wrong with it. */
function reading<Result>(name: string, read: () => Promise<Result>): Promise<Result> {
  return read().catch((error: unknown) => {
    throw new Error(`${name} cannot be read: ${messageOf(error).slice(0, 200)}.`);
  });
}

function parseManifest(text: Buffer): Manifest {
  const manifest: unknown = JSON.parse(text.toString());
  if (Object(manifest).version > 1) throw new Error('it was made by a newer Twinseal');
  if (!Check(Manifest, manifest)) throw new Error('it is not the manifest of a report');
  const edges = manifest.days.map((day) => Date.parse(day));
  const isInOrder = edges.slice(1).every((edge, index) => edge > (edges[index] ?? edge));
  if (!isInOrder || (edges.at(-1) ?? 0) - (edges[0] ?? 0) > MAX_DAYS * 86_400_000)
    throw new Error('its days are not those of a year or less');
  // Otherwise a file could go unsigned, or be read thousands of times.
  const names = manifest.files.map(({ name }) => name);
  const used = [FILES.signer, FILES.pdf, FILES.daily, FILES.gaps, FILES.excursions];
  const needed = [
    ...used,
    ...manifest.series.flatMap(({ readings, hours }) => [readings, hours ?? []].flat()),
  ];
  if (new Set(names).size < names.length || JSON.stringify(needed.sort()) !== JSON.stringify(names.sort()))
    throw new Error('its list of files does not match its series');
  return manifest;
}

async function signerOf(zip: Zip, manifest: Buffer): Promise<string> {
  const key = await reading(FILES.signer, async (): Promise<KeyObject> => {
    const found = createPublicKey(await zip.read(FILES.signer, MAX_KEY_BYTES));
    if (found.asymmetricKeyType !== 'ed25519') throw new Error('it is no Ed25519 key');
    return found;
  });
  const signature = await reading(FILES.signature, () => zip.read(FILES.signature, MAX_KEY_BYTES));
  if (verify(null, manifest, key, signature)) return fingerprintOf(key);
  throw new Error(`The signature does not hold: ${FILES.manifest} or ${FILES.signature} was changed.`);
}

async function compareFiles(zip: Zip, { files }: Manifest): Promise<string[]> {
  const problems: string[] = [];
  for (const { name, bytes, sha256 } of files) {
    const entry = zip.entries.get(name);
    if (!entry) problems.push(`${name} is missing.`);
    else if (entry.uncompressedSize !== bytes || (await hashOf(zip, name).catch(() => '')) !== sha256)
      problems.push(`${name} was changed.`);
  }
  const known = new Set([FILES.manifest, FILES.signature, ...files.map(({ name }) => name)]);
  for (const name of zip.entries.keys())
    if (!known.has(name)) problems.push(`${name.slice(0, 200)} was added.`);
  return problems;
}

async function hashOf(zip: Zip, name: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const part of await zip.stream(name)) hash.update(part);
  return hash.digest('hex');
}
