import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ADMIN_PASSWORD, apiClient, basic } from '../../apps/twin-server/test/support/client.ts';
import { freePort, ROOT, type Running, run, temporaryFolder, untilReady } from './processes.ts';

export { ADMIN_PASSWORD };

export type Environment = Record<string, string | undefined>;

/** E2E_CHECKOUT names another built checkout, to measure an earlier release or store data with it. */
const PROGRAM = join(process.env.E2E_CHECKOUT ?? ROOT, 'dist/twinseal.js');

/** Runs the built command. The caller's own TWINSEAL_ settings are kept out. */
export function twinseal(args: string[], environment: Environment = {}): Running {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('TWINSEAL_'));
  return run(process.execPath, [PROGRAM, ...args], {
    env: { ...Object.fromEntries(inherited), ...environment },
  });
}

/** `twinseal serve` in a process of its own, on loopback. Its ports and folder outlast a restart. */
export async function startServerProcess(overrides: Environment = {}) {
  const scratch = temporaryFolder();
  const environment = {
    TWINSEAL_DATA_DIR: join(scratch, 'data'),
    TWINSEAL_HTTP_PORT: String(await freePort()),
    TWINSEAL_MQTT_HOST: '127.0.0.1',
    TWINSEAL_MQTT_PORT: String(await freePort()),
    TWINSEAL_ADMIN_PASSWORD: ADMIN_PASSWORD,
    ...overrides,
  };
  const url = `http://127.0.0.1:${environment.TWINSEAL_HTTP_PORT}`;
  const admin = apiClient(() => url, { authorization: basic('admin', ADMIN_PASSWORD) });

  async function launch(changes: Environment): Promise<Running> {
    const running = twinseal(['serve'], { ...environment, ...changes });
    await untilReady(running, () =>
      fetch(`${url}/health`).then(
        (response) => response.ok,
        () => false,
      ),
    );
    return running;
  }

  const server = {
    url,
    admin,
    environment,
    dataDir: environment.TWINSEAL_DATA_DIR,
    mqttUrl: `mqtt://127.0.0.1:${environment.TWINSEAL_MQTT_PORT}`,
    process: await launch({}),
    stop: (signal?: NodeJS.Signals): Promise<number | null> => server.process.stop(signal),
    async start(changes: Environment = {}): Promise<void> {
      server.process = await launch(changes);
    },
    async restart(signal?: NodeJS.Signals): Promise<void> {
      await server.stop(signal);
      await server.start();
    },
    /** Makes a user, whose password is `NAME-password`, and returns a client that acts as them. */
    async addUser(name: string, role?: string) {
      const password = `${name}-password`;
      const created = await admin.post('/api/fleet/users', { name, password, role });
      if (created.status !== 201) throw new Error(created.text);
      return apiClient(() => url, { authorization: basic(name, password) });
    },
    /** Registers a device and saves its key bundle. */
    async register(thingId: string, more: object = {}) {
      const created = await admin.post('/api/fleet/devices', { thingId, ...more });
      if (created.status !== 201) throw new Error(created.text);
      const bundle = JSON.parse(created.text);
      const path = join(scratch, `${bundle.handle}.json`);
      writeFileSync(path, created.text);
      return { bundle, path };
    },
  };
  return server;
}

export type ServerProcess = Awaited<ReturnType<typeof startServerProcess>>;
