import { type ConnectOptions, connectDevice } from '@twinseal/device';
import type { Bundle, DeviceOptions, JsonObject } from '@twinseal/envelope';
import { expect, onTestFinished } from 'vitest';
import type { SecurityEvent } from '../../apps/twin-server/src/core/events/schemas.ts';
import { Probe } from '../../apps/twin-server/src/tools/drill/probe.ts';
import { startMosquitto } from '../support/brokers.ts';
import { until } from '../support/processes.ts';
import { ADMIN_PASSWORD, type Environment, startServerProcess, twinseal } from '../support/server.ts';
import { needs } from '../support/tools.ts';

export const BROKERS = needs('mosquitto') ? ['embedded', 'Mosquitto'] : ['embedded'];

type Cleanup = (end: () => Promise<void>) => void;

/** A server on one of `BROKERS`. */
export async function startSite(broker: string, environment: Environment = {}) {
  const mosquitto = broker === 'Mosquitto' ? await startMosquitto() : undefined;
  const server = await startServerProcess({ TWINSEAL_BROKER_URL: mosquitto?.url, ...environment });
  const { admin } = server;

  /** The server's view of one thing. */
  function thing(thingId: string) {
    const fleet = `/api/fleet/devices/${thingId}`;
    const path = `/api/2/things/${thingId}`;
    const events = async (): Promise<SecurityEvent[]> =>
      (await admin.get(`/api/fleet/events?thingId=${thingId}`)).body.items;
    const counts = (items: SecurityEvent[]) =>
      Object.fromEntries(items.map(({ kind, count }) => [kind, count]));
    return {
      thingId,
      path,
      fleet,
      events,
      features: async () => (await admin.get(path)).body.features,
      revision: async (): Promise<number> => (await admin.get(`${path}?fields=_revision`)).body._revision,
      link: async () => (await admin.get(`${fleet}/link`)).body,
      counts: async () => counts(await events()),
      alarms: async () => counts((await events()).filter(({ loud }) => loud)),
      history: async (property: string): Promise<unknown[]> =>
        (await admin.get(`/api/fleet/history/${thingId}/${property}`)).body.points.map(
          (point: unknown[]) => point[1],
        ),
      /** Sends a command, and returns the way to ask for its state. */
      async command(subject: string, more: object = {}) {
        const sent = await admin.post(`${fleet}/commands`, { subject, ...more });
        expect(sent.status, sent.text).toBe(202);
        return async (): Promise<string> => (await admin.get(`${fleet}/commands/${sent.body.id}`)).body.state;
      },
    };
  }

  return {
    server,
    admin,
    mosquitto,
    thing,
    /** Runs the command against this server, and returns what it printed. */
    async cli(...args: string[]): Promise<string> {
      const command = twinseal(args, { TWINSEAL_URL: server.url, TWINSEAL_PASSWORD: ADMIN_PASSWORD });
      expect(await command.exited, command.stdout + command.stderr).toBe(0);
      return command.stdout;
    },
    async register(name: string, more: object = {}) {
      const { bundle, path } = await server.register(`test:${name}`, more);
      return { ...thing(`test:${name}`), bundle: bundle as Bundle, file: path };
    },
    async stop(): Promise<void> {
      await server.stop();
      await mosquitto?.stop();
    },
  };
}

export type Site = Awaited<ReturnType<typeof startSite>>;

/** The Node client, online. It is closed when the test ends. */
export async function startDevice(
  bundle: Bundle | string,
  options: ConnectOptions = {},
  cleanup: Cleanup = onTestFinished,
) {
  const device = await connectDevice(bundle, options);
  cleanup(() => device.close());
  await device.flush();
  return device;
}

export async function startProbe(
  bundle: Bundle,
  options: DeviceOptions = {},
  cleanup: Cleanup = onTestFinished,
) {
  const probe = new Probe(bundle, { ackEvery: 1, ...options });
  cleanup(() => probe.close());
  await until('a session', () => probe.end.online);
  return probe;
}

/** Reports, waits for the acknowledgement, and returns the frame that carried the reading. */
export async function deliver(probe: Probe, patch: JsonObject): Promise<Buffer> {
  const before = probe.sealed.length;
  probe.end.report(patch);
  await until('an acknowledgement', () => probe.end.held === 0);
  return probe.sealed[before] ?? expect.unreachable();
}
