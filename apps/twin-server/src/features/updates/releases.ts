import { createHash, randomUUID } from 'node:crypto';
import { openStatement, releaseKeyId, type Statement } from '@twinseal/envelope';
import { ApiError } from '../../base/errors.ts';
import { clock } from '../../base/time/clock.ts';
import { record as audit } from '../../core/audit/audit.ts';
import type { Blobs } from '../../core/blobs/blobs.ts';
import { buildVersions } from '../../core/devices/restarts.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { Reader, Store } from '../../storage/contract/collection.ts';
import { LOADER_FILES, type LoaderFile, MAX_RELEASES } from './limits.ts';
import {
  findRelease,
  hasEnded,
  keySteps,
  type ReleaseRecord,
  releaseRecords,
  rolloutRecords,
} from './record.ts';
import type { Release, Signed } from './schemas.ts';

/** An upload that old has no release because its server stopped midway. */
const ABANDONED_AFTER_MS = 3_600_000;

export interface ReleaseId {
  readonly board: string;
  readonly version: string;
}

/** The server checks signatures only to catch mistakes early. Devices do not rely on it. */
export function verified({ signed, releaseKey }: Signed): Statement {
  const statement = openStatement(Buffer.from(signed, 'hex'), Buffer.from(releaseKey, 'hex'));
  if (statement === 'bad-signature')
    throw invalid('The signature is not by the release key that came with it.');
  if (statement === 'bad-manifest') throw invalid('What was signed is neither a manifest nor a key step.');
  return statement;
}

export function invalid(message: string): ApiError {
  return new ApiError(
    400,
    'firmware:invalid',
    message,
    'Use the `twinseal firmware` commands, which sign and upload.',
  );
}

export function keyIdOf({ releaseKey }: Pick<Signed, 'releaseKey'>): string {
  return releaseKeyId(Buffer.from(releaseKey, 'hex'));
}

export function imageOf({ blob }: ReleaseRecord): string {
  return `${blob}/image`;
}

/** Signed images, kept in the database. */
export class Releases {
  readonly #data: Store;
  readonly #blobs: Blobs;

  constructor(data: Store, blobs: Blobs) {
    this.#data = data;
    this.#blobs = blobs;
  }

  /** Newest first. */
  list(): Promise<Release[]> {
    const releases = [...this.#data.all(releaseRecords).values()].sort(
      (a, b) => b.publishedAt - a.publishedAt,
    );
    return this.#data.read((reader) => releases.map((release) => view(reader, release)));
  }

  /** The same image may be published again, which replaces its signature. */
  async publish(principal: Principal, signed: Signed, image: Buffer): Promise<Release> {
    const statement = verified(signed);
    if (statement.kind !== 'manifest') throw invalid('What was signed is not a manifest.');
    const { manifest } = statement;
    if (
      image.length !== manifest.size ||
      createHash('sha256').update(image).digest('hex') !== manifest.sha256
    )
      throw invalid('The image is not the one that was signed: its size or its hash differs.');

    const blob = `${clock.now()}-${randomUUID()}`;
    const fresh = { ...manifest, ...signed, build: buildOf(image, manifest.sha256), blob, loader: {} };
    try {
      await this.#data.read((reader) => this.#requireRoom(reader, fresh));
      await this.#blobs.write(`${blob}/image`, image);
      return await this.#data.transact((transaction) => {
        const known = this.#requireRoom(transaction, fresh);
        const release = known ? { ...known, ...signed } : { ...fresh, publishedAt: transaction.now };
        const target = `${release.board}/${release.version}`;
        transaction.write(releaseRecords, target, release);
        if (release.build) transaction.write(buildVersions, release.build, release.version);
        const detail = { sha256: release.sha256, keyId: keyIdOf(release) };
        audit(transaction, { actor: principal.subject, action: 'firmware.publish', target, detail });
        return view(transaction, release);
      });
    } finally {
      const kept = this.#data.all(releaseRecords).get(`${manifest.board}/${manifest.version}`);
      if (kept && kept.blob !== blob) await this.#blobs.remove(`${blob}/image`);
    }
  }

  async addLoaderFile(principal: Principal, id: ReleaseId, file: LoaderFile, bytes: Buffer): Promise<void> {
    if (bytes.length === 0) throw invalid(`The ${file} file is empty.`);
    const { blob } = await this.#data.read((reader) => requireRelease(reader, id));
    await this.#blobs.write(`${blob}/${file}`, bytes);
    await this.#data.transact((transaction) => {
      const release = requireRelease(transaction, id);
      const target = `${id.board}/${id.version}`;
      transaction.write(releaseRecords, target, {
        ...release,
        loader: { ...release.loader, [file]: bytes.length },
      });
      audit(transaction, { actor: principal.subject, action: 'firmware.publish', target, detail: { file } });
    });
  }

  async open(
    id: ReleaseId,
    file: LoaderFile | 'image',
  ): Promise<{ size: number; parts: AsyncIterable<Uint8Array> }> {
    const release = await this.#data.read((reader) => requireRelease(reader, id));
    const size = file === 'image' ? release.size : release.loader[file];
    if (size === undefined) {
      const remedy = `Publish the image again with ${file}.bin beside it.`;
      throw new ApiError(404, 'firmware:file.notfound', `The release has no ${file} file.`, remedy);
    }
    return { size, parts: this.#blobs.stream(`${release.blob}/${file}`, size) };
  }

  async remove(principal: Principal, id: ReleaseId): Promise<void> {
    const { blob } = await this.#data.transact((transaction) => {
      const release = requireRelease(transaction, id);
      const rollouts = [...this.#data.all(rolloutRecords).values()];
      if (rollouts.some((rollout) => rollout.version === id.version && !hasEnded(rollout)))
        throw new ApiError(
          409,
          'firmware:release.in-use',
          `A rollout of ${id.version} has not ended.`,
          'Cancel it first.',
        );
      const target = `${id.board}/${id.version}`;
      transaction.write(releaseRecords, target, null);
      audit(transaction, { actor: principal.subject, action: 'firmware.delete', target });
      return release;
    });
    for (const file of ['image', ...LOADER_FILES]) await this.#blobs.remove(`${blob}/${file}`);
  }

  async removeAbandonedFiles(): Promise<void> {
    const names = await this.#blobs.names();
    const kept = new Set([...this.#data.all(releaseRecords).values()].map(({ blob }) => blob));
    // The names of a release's files start with a time. The others belong to other features.
    for (const name of names.filter((each) => /^\d/.test(each))) {
      const isOld = clock.since(Number.parseInt(name, 10)) > ABANDONED_AFTER_MS;
      if (isOld && !kept.has(name.slice(0, name.indexOf('/')))) await this.#blobs.remove(name);
    }
  }

  /** Returns the release if it is there already. */
  #requireRoom(reader: Reader, release: Omit<ReleaseRecord, 'publishedAt'>): ReleaseRecord | undefined {
    const { board, version, sha256, securityVersion } = release;
    const known = findRelease(reader, board, version);
    const refuse = (code: string, message: string, remedy: string): never => {
      throw new ApiError(409, `firmware:${code}`, message, remedy);
    };
    if (reader.get(keySteps, keyIdOf(release)))
      refuse(
        'key.retired',
        `The release key ${keyIdOf(release)} has been replaced.`,
        'Sign with the new one.',
      );
    if (known && (known.sha256 !== sha256 || known.securityVersion !== securityVersion)) {
      const message = `${version} for ${board} is already published, with another image or security version.`;
      refuse('release.conflict', message, 'Give this one a new version.');
    }
    if (!known && this.#data.all(releaseRecords).size >= MAX_RELEASES)
      refuse('releases.full', `There can be at most ${MAX_RELEASES} releases.`, 'Delete an old one first.');
    return known;
  }
}

function requireRelease(reader: Reader, { board, version }: ReleaseId): ReleaseRecord {
  const release = findRelease(reader, board, version);
  if (release) return release;
  throw new ApiError(404, 'firmware:release.notfound', `There is no release ${version} for ${board}.`);
}

/** An ESP32 image describes itself from byte 0x20, with the hash of its ELF file at 0xb0. Others go by their own hash. */
function buildOf(image: Buffer, sha256: string): string {
  const isForEsp32 = image.length >= 0xd0 && image[0] === 0xe9 && image.readUInt32LE(0x20) === 0xabcd5432;
  const build = isForEsp32 ? image.toString('hex', 0xb0, 0xb8) : sha256.slice(0, 16);
  // Some toolchains leave the field at zero, which would match every such image.
  return /^0+$/.test(build) ? '' : build;
}

function view(reader: Reader, release: ReleaseRecord): Release {
  const { board, version, securityVersion, size, sha256, releaseKey, loader, publishedAt } = release;
  const keyId = keyIdOf(release);
  const keyRetired = reader.get(keySteps, keyId) !== undefined;
  const hasLoader = LOADER_FILES.every((file) => file in loader);
  return {
    board,
    version,
    securityVersion,
    size,
    sha256,
    releaseKey,
    keyId,
    keyRetired,
    hasLoader,
    publishedAt,
  };
}
