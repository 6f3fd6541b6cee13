import { afterAll, beforeAll } from 'vitest';
import { applyReading } from '../../src/core/twins/readings.ts';
import { startTestServer, type TestServer } from '../support/server.ts';

export type Api = TestServer['admin'];

const sequences = new Map<string, number>();

/** One server for the tests of a file, with the steps that most of them take. */
export function useFleet(settings: Parameters<typeof startTestServer>[0] = {}) {
  const fleet = {
    server: undefined as unknown as TestServer,
    get admin() {
      return fleet.server.admin;
    },
    async register(thingId: string, more: object = {}, api: Api = fleet.admin) {
      const answer = await api.post('/api/fleet/devices', { thingId, ...more });
      if (answer.status !== 201) throw new Error(answer.text);
      return JSON.parse(answer.text);
    },
    /** Commits a reading as the link does once it has opened the frame. */
    report(thingId: string, patch: Record<string, Record<string, number | string>>, takenAt = Date.now()) {
      const hasFaults = Object.values(patch).some((feature) => Object.values(feature).some(Number.isNaN));
      const sequence = sequences.get(thingId) ?? 0;
      sequences.set(thingId, sequence + 1);
      const reading = {
        boot: '00000000000000aa',
        sequence,
        floor: sequence,
        patch,
        takenAt,
        hasFaults,
      };
      return fleet.server.parts.data.transact((transaction) => applyReading(transaction, thingId, reading));
    },
    async setPolicyEntry(
      thingId: string,
      user: string,
      resources: Record<string, { grant?: string[]; revoke?: string[] }>,
    ) {
      const effects = Object.entries(resources).map(([key, value]) => [
        key,
        { grant: [], revoke: [], ...value },
      ]);
      const entry = {
        subjects: { [`local:${user}`]: { type: 'test' } },
        resources: Object.fromEntries(effects),
      };
      const answer = await fleet.admin.put(`/api/2/policies/${thingId}/entries/${user}`, entry);
      if (answer.status >= 300) throw new Error(answer.text);
    },
    read: async (path: string, api: Api = fleet.admin) =>
      JSON.parse((await api.get(`/api/fleet/${path}`)).text),
  };
  beforeAll(async () => {
    fleet.server = await startTestServer(settings);
  });
  afterAll(() => fleet.server.stop());
  return fleet;
}
