import { inGroups } from '../../base/pacing.ts';
import { firstPage, timeTerm } from '../../storage/contract/scan.ts';
import type { Foundation } from '../../storage/foundation.ts';
import { chargeChange } from '../entities/quota.ts';
import { deletedPolicies, policies } from '../policies/record.ts';
import { importTerm, policyTerms } from '../policies/terms.ts';
import type { Retention } from '../retention/retention.ts';
import { byDeletionTime, findThing, type ThingRecord, things } from '../twins/record.ts';
import { policyTerm, thingTerms } from '../twins/terms.ts';
import { deviceRecords } from './record.ts';

const HOUR_MS = 3_600_000;

type Parts = Pick<Foundation, 'data' | 'vault' | 'settings'> & {
  readonly retention: Pick<Retention, 'horizon' | 'removed'>;
};

/** Removes what deleted things and policies left behind, once their past revisions are no longer kept. */
export async function purgeDeleted(parts: Parts): Promise<void> {
  const { data, settings, retention } = parts;
  const before = retention.horizon(Math.max(settings.revisionHours, 1) * HOUR_MS);
  const to = timeTerm(before);
  let count = 0;
  for await (const page of data.scan(things, { index: byDeletionTime, to })) {
    await inGroups(page, ({ key, value }) => purgeThing(parts, key, value));
    count += page.length;
  }
  retention.removed('records of deleted things', count, before);
  for await (const page of data.scan(policies, { index: deletedPolicies, to })) {
    await data.transact((transaction) => {
      for (const { key, value } of page) {
        if (transaction.get(policies, key)?.revision !== value.revision) continue;
        transaction.write(policies, key, { op: 'purge', at: transaction.now, policy: null });
      }
    });
  }
}

/** The thing's record goes last, so that a purge that is cut short is taken up again. */
async function purgeThing(parts: Parts, thingId: string, deleted: ThingRecord): Promise<void> {
  const { data, vault } = parts;
  const device = await vault.read((reader) => reader.get(deviceRecords, thingId));
  if (device?.revocation) {
    await purgeDevicePolicy(parts, thingId, deleted);
    await vault.transact((transaction) => {
      const isSame = transaction.get(deviceRecords, thingId)?.handle === device.handle;
      if (isSame && !findThing(transaction, thingId)) transaction.write(deviceRecords, thingId, null);
    });
  }
  await data.transact((transaction) => {
    if (transaction.get(things, thingId)?.revision !== deleted.revision) return;
    const cause = { subject: 'server' };
    transaction.write(things, thingId, { op: 'delete', path: [], at: transaction.now, cause, purges: true });
  });
}

/** As in Ditto, a policy outlives its thing. Only the one that was made for a device goes, if nothing else uses it. */
async function purgeDevicePolicy({ data }: Parts, id: string, deleted: ThingRecord): Promise<void> {
  const users = await Promise.all([
    firstPage(data, things, { index: thingTerms, equals: policyTerm(id), pageSize: 1 }),
    firstPage(data, policies, { index: policyTerms, equals: importTerm(id), pageSize: 1 }),
  ]);
  if (users.flat().length > 0) return;
  await data.transact((transaction) => {
    const record = transaction.get(policies, id);
    if (record?.created !== deleted.created || record.modified > deleted.modified) return;
    if (findThing(transaction, id)) return;
    transaction.write(policies, id, { op: 'purge', at: transaction.now, policy: null });
    chargeChange(transaction, 'policy', id, null);
  });
}
