import type { Bundle } from '@twinseal/envelope';
import { ApiError } from '../../base/errors.ts';
import { inGroups } from '../../base/pacing.ts';
import { checkBrokerUrl } from '../../core/devices/broker-address.ts';
import { Device } from '../../core/devices/device.ts';
import { ImportRefusal, importRows, previewImport } from '../../core/devices/import.ts';
import { deviceRecords } from '../../core/devices/record.ts';
import type { ImportQuery } from '../../core/devices/schemas.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { siteFinder } from '../../core/sites/placement.ts';
import { findType } from '../../core/types/record.ts';
import type { Needs } from '../feature.ts';
import type { Jobs } from './jobs.ts';
import type { Item, JobRecord } from './record.ts';
import { removeJob } from './retention.ts';

/** So much of a file takes about as much memory as an item does. */
const BYTES_PER_ITEM = 100;

export type ImportParts = Needs<'data' | 'vault' | 'enrolment' | 'deletion' | 'bundles' | 'secrets'> & {
  readonly jobs: Jobs;
};

/** Stores the rows of a file that has no problems. Each stays in the job until its device is registered. */
export async function createImportJob(
  parts: ImportParts,
  principal: Principal,
  file: Buffer,
  query: ImportQuery,
): Promise<JobRecord> {
  const preview = await previewImport(parts, principal, file, query);
  if (preview.problemCount > 0) throw new ImportRefusal(preview);
  const brokerUrl = query.brokerUrl === undefined ? undefined : checkBrokerUrl(query.brokerUrl);
  if (query.typeId !== undefined) findType(parts.data, query.typeId);
  const findSite = await siteFinder(parts.data, principal);
  const siteIds = new Set<string>();
  async function* slices(): AsyncIterable<Item[]> {
    for await (const rows of importRows(file, query, findSite)) {
      for (const { siteId } of rows) if (siteId) siteIds.add(siteId);
      yield rows.map(({ thingId, siteId, attributes }) => ({
        thingId,
        state: 'pending',
        siteId,
        attributes,
      }));
    }
  }
  return parts.jobs.create(principal, {
    action: {
      type: 'import',
      typeId: query.typeId,
      suite: query.suite,
      brokerUrl,
      columns: preview.columns.length,
    },
    selection: {},
    total: preview.count,
    weight: preview.count + Math.ceil(file.length / BYTES_PER_ITEM),
    slices: slices(),
    siteIds,
  });
}

/** Waits for the import, and gives its bundles. If a row failed after all, it takes the others back. */
export async function allOrNone(parts: ImportParts, principal: Principal, job: JobRecord): Promise<Bundle[]> {
  const { data, jobs, secrets } = parts;
  await jobs.started(job.id);
  const bundles: Bundle[] = [];
  for await (const items of jobs.itemsOf(job)) {
    const failed = items.find(({ state }) => state !== 'acknowledged');
    if (failed) {
      await takeBack(parts, principal, job);
      throw new ApiError(409, 'devices:device.conflict', `Nothing was registered. ${failed.reason}`);
    }
    const records = await data.read((reader) =>
      items.flatMap(({ thingId }) => reader.get(deviceRecords, thingId) ?? []),
    );
    const own = records.filter(({ owner }) => owner === principal.subject);
    bundles.push(...parts.bundles.ofAll(own.map((record) => new Device(record, record.handle, secrets))));
  }
  return bundles;
}

async function takeBack(parts: ImportParts, { subject }: Principal, job: JobRecord): Promise<void> {
  const { data, vault, deletion, jobs } = parts;
  for await (const items of jobs.itemsOf(job)) {
    await inGroups(items, async ({ thingId, added }) => {
      if (added) await vault.transact((transaction) => transaction.write(deviceRecords, thingId, null));
      if (added === 'thing') await deletion.remove(thingId, subject);
    });
  }
  await removeJob(data, job);
}
