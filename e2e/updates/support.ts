import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { DeviceFirmware } from '../../apps/twin-server/src/features/updates/schemas.ts';
import { makeKey, publish, ROLLOUTS } from '../../apps/twin-server/test/updates/maker.ts';
import { startSite } from '../link/support.ts';
import { startHostileRelay } from '../support/hostile-relay.ts';
import { temporaryFolder, until } from '../support/processes.ts';

/** A server, a release key, and devices that reach the broker through a relay of their own. */
export async function startUpdateSite() {
  const site = await startSite('embedded');
  const folder = temporaryFolder();
  const key = makeKey();
  const keyFileOf = ({ id, pem }: typeof key): string => {
    writeFileSync(join(folder, `${id}.pub`), pem);
    return join(folder, `${id}.pub`);
  };

  return {
    ...site,
    key,
    keyFile: keyFileOf(key),
    keyFileOf,
    async publish(board: string, version: string, image: Buffer = randomBytes(20_000), more = {}) {
      const answer = await publish(site.admin, { key, board, version, image, ...more });
      if (answer.status !== 201) throw new Error(answer.text);
      return image;
    },
    async behindRelay(name: string, cleanUp: (end: () => void) => void = onTestFinished) {
      const thing = await site.register(name);
      const relay = await startHostileRelay(site.server.mqttUrl);
      cleanUp(() => relay.close());
      writeFileSync(
        thing.file,
        JSON.stringify({ ...thing.bundle, broker: { ...thing.bundle.broker, url: relay.url } }),
      );
      const firmware = async (): Promise<DeviceFirmware> =>
        (await site.admin.get(`${thing.fleet}/firmware`)).body;
      return {
        ...thing,
        relay,
        firmware,
        async rollOut(version: string): Promise<string> {
          const answer = await site.admin.post(ROLLOUTS, { version, select: { thingIds: [thing.thingId] } });
          if (answer.status !== 201) throw new Error(answer.text);
          return answer.body.id;
        },
        /** How the latest update ended: its reason, or `installed`. */
        outcome: (): Promise<string> =>
          until(`the update of ${name} to end`, async () => {
            const [update] = (await firmware()).updates;
            return update?.reason ?? (update?.state === 'installed' ? update.state : undefined);
          }),
      };
    },
  };
}

export type UpdateSite = Awaited<ReturnType<typeof startUpdateSite>>;
