import { type Forgetter, formerSubject } from '../identity/removals.ts';
import { legacyRecords } from './legacy-record.ts';
import { deviceRecords } from './record.ts';

/** A removed user owns no device and holds no key. */
export const deviceForgetter: Forgetter = {
  store: 'vault',
  async forget({ name, subject, rewrite }) {
    const former = formerSubject(name);
    await rewrite(deviceRecords, (record) => {
      const { owner, keyHolders } = record;
      if (owner !== subject && !keyHolders.includes(subject)) return undefined;
      return {
        ...record,
        owner: owner === subject ? former : owner,
        keyHolders: keyHolders.filter((holder) => holder !== subject),
      };
    });
    await rewrite(legacyRecords, (record) =>
      record.owner === subject ? { ...record, owner: former } : undefined,
    );
  },
};
