import { deviceRecords, isActive } from '../../../core/devices/record.ts';
import { findThing } from '../../../core/twins/record.ts';
import type { Needs } from '../../feature.ts';
import type { JobRecord } from '../record.ts';
import type { ImportAction } from '../schemas.ts';
import type { Task } from './task.ts';

/** So many values are registered in a few ms. */
const VALUES_AT_ONCE = 2000;

export function importTask(
  { data, enrolment }: Needs<'data' | 'enrolment'>,
  job: JobRecord,
  { typeId, suite, brokerUrl, columns }: ImportAction,
): Task {
  return {
    follows: [],
    resource: 'thing:/',
    atOnce: Math.ceil(VALUES_AT_ONCE / (columns + 20)),
    async start(actor, { thingId, siteId, attributes }) {
      const [record, twin] = await data.read(
        (reader) => [reader.get(deviceRecords, thingId), findThing(reader, thingId)] as const,
      );
      // A crash came between the registration and its note in the job.
      if (isActive(record) && record.owner === actor.subject && record.issuedAt >= job.createdAt)
        return () => ({ thingId, state: 'acknowledged' });
      await enrolment.enrol(actor, [{ thingId, siteId, typeId, attributes, suite, brokerUrl }]);
      return () => ({ thingId, state: 'acknowledged', added: twin ? 'key' : 'thing' });
    },
    check: (_reader, item) => item,
  };
}
