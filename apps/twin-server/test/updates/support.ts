import { randomBytes } from 'node:crypto';
import type { FirmwareReport } from '@twinseal/envelope';
import { afterAll, beforeAll, expect } from 'vitest';
import { takeReport } from '../../src/features/updates/reports.ts';
import { advanceRollouts } from '../../src/features/updates/stages.ts';
import { startTestServer, type TestServer } from '../support/server.ts';
import { makeKey, type Publication, publish, ROLLOUTS } from './maker.ts';

/** One server for a file, and devices whose reports are handed straight to it. */
export function setUpUpdates() {
  const key = makeKey();
  const site = {
    key,
    server: undefined as unknown as TestServer,
    get admin() {
      return site.server.admin;
    },
    publish: (version: string, more: Partial<Publication> = {}) =>
      publish(site.admin, { key, board: 'esp32', version, image: randomBytes(1000), ...more }),
    report(thingId: string, more: Partial<FirmwareReport> = {}) {
      const running = { board: 'esp32', version: '1', securityVersion: 0, build: '', keyId: key.id };
      return takeReport(site.server.parts, thingId, {
        serial: 1,
        ...running,
        attempt: 0,
        state: 'idle',
        offset: 0,
        ...more,
      });
    },
    /** Registers `NAME:0`, `NAME:1` and so on, each of which has reported version 1. */
    addDevices: (name: string, count: number) =>
      Promise.all(
        Array.from({ length: count }, async (_, index) => {
          const thingId = `${name}:${index}`;
          expect((await site.admin.post('/api/fleet/devices', { thingId })).status).toBe(201);
          await site.report(thingId);
          return thingId;
        }),
      ),
    async start(request: object, client = site.admin) {
      const started = await client.post(ROLLOUTS, request);
      expect(started.status, started.text).toBe(201);
      const path = `${ROLLOUTS}/${started.body.id}`;
      return {
        path,
        /** After the server has taken every step that is due. */
        async now() {
          for (let step = 0; step < 2; step++) await advanceRollouts(site.server.parts.data);
          return (await site.admin.get(path)).body;
        },
        devices: async (query = '') => (await client.get(`${path}/devices${query}`)).body.items,
      };
    },
    /** Those of the devices that are offered an image, with the number of the attempt. */
    async offered(thingIds: string[]) {
      const answers = await Promise.all(thingIds.map((thingId) => site.report(thingId)));
      return answers.flatMap(({ attempt }, index) =>
        attempt ? [{ thingId: thingIds[index], attempt }] : [],
      );
    },
  };
  beforeAll(async () => {
    site.server = await startTestServer();
  });
  afterAll(() => site.server.stop());
  return site;
}
