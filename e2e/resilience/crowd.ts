import { expect } from 'vitest';
import { inGroups } from '../../apps/twin-server/src/base/pacing.ts';
import { registerFleet, Swarm, storedReadings } from '../bench/swarm.ts';
import { until } from '../support/processes.ts';
import type { ServerProcess } from '../support/server.ts';

const REPORT_EVERY_MS = 2000;
const SHIFTS = 20;

/** Many devices, a hundred to a socket, that count upward whatever befalls the servers. */
export async function startCrowd(server: ServerProcess, brokerPort: number, size: number) {
  const swarm = await Swarm.connect(await registerFleet(server, size), {
    port: brokerPort,
    devicesPerWire: 100,
    qos: 0,
  });
  const { members } = swarm;
  let shift = 0;
  const timer = setInterval(() => {
    for (let index = shift++ % SHIFTS; index < size; index += SHIFTS) {
      const member = members[index];
      if (!member.end.full) swarm.report(member, { meter: { count: member.reported } });
    }
  }, REPORT_EVERY_MS / SHIFTS);

  return {
    /** Resolves once every device has had a new reading acknowledged. */
    async progress() {
      const made = members.map(({ reported }) => reported);
      await until('the crowd', () =>
        members.every(({ reported, end }, index) => reported - end.held > made[index]),
      );
    },
    /** Each server is asked for the history of its share of the devices. */
    async finishAndVerify(servers: ServerProcess[]) {
      clearInterval(timer);
      await swarm.untilAcknowledged();
      swarm.close();
      await inGroups([...members.entries()], async ([index, { bundle, reported }]) => {
        const { admin } = servers[index % servers.length];
        const { body } = await admin.get(`/api/fleet/history/${bundle.thingId}/meter/count`);
        const counts = body.points.map(([, count]) => count).sort((one, other) => one - other);
        expect(counts, bundle.thingId).toEqual([...Array(reported).keys()]);
      });
      expect(await storedReadings(servers[0])).toBe(swarm.reported);
    },
  };
}
