import { until } from '../../support/processes.ts';
import { check } from '../figures.ts';
import { registerFleet } from '../swarm.ts';
import { type Abuse, deviceOf, expectStatus, inParallel, listOf } from './case.ts';

const THINGS = '/api/2/things';
const POLICIES = '/api/2/policies';
const CSV = { 'content-type': 'text/csv' };
const ALL = { grant: ['READ', 'WRITE'], revoke: [] };

function named(count: number): Record<string, number> {
  return Object.fromEntries(listOf(count, (index) => [index.toString(36).padStart(3, 'x'), 1]));
}

const pastRevisions: Abuse = {
  title: 'Past revisions of 1,500 properties and 12,000 readings',
  async prepare(server, scaled) {
    const [url, count] = [`${THINGS}/abuse:past`, scaled(12_000)];
    const report = await deviceOf(server, 'abuse:past');
    await expectStatus(server.admin.put(`${url}/features/f`, { properties: named(1500) }), 201);
    await report(count, (value) => ({ f: { xx0: value } }));
    const viewer = await server.addUser('viewer', 'viewer');
    return async () => {
      for (let round = 0; round < 20; round++) {
        await expectStatus(viewer.get(`${url}?at-historical-revision=${count}`), 200);
        const { text } = await viewer.get(`${url}?from-historical-revision=-10`, {
          accept: 'text/event-stream',
        });
        check(text.includes(`"xx0":${count - 1}`), 'the past events lack the last reading');
      }
    };
  },
};

const bulkCommands: Abuse = {
  title: '50 bulk commands of 3 KB to 2,000 devices',
  async prepare(server, scaled) {
    await registerFleet(server, scaled(2000));
    const action = { type: 'command', subject: 'set', timeoutMs: 1000 };
    return async () => {
      for (let round = 0; round < 50; round++) {
        const payload = listOf(300, (index) => ({ a: index + round }));
        const request = { select: { q: 'bench:sensor' }, action: { ...action, payload } };
        const { text } = await expectStatus(server.admin.post('/api/fleet/bulk', request), 200);
        check(JSON.parse(text).succeeded > 0, `no command was queued: ${text.slice(0, 300)}`);
      }
    };
  },
  async verify(server) {
    await server.restart();
    const log = async (): Promise<{ state: string; payload: unknown[] }[]> =>
      JSON.parse((await server.admin.get('/api/fleet/devices/bench:sensor-0/commands')).text).items;
    await until('the commands to expire', async () =>
      (await log()).every(({ state }) => state === 'expired'),
    );
    check((await log())[0]?.payload.length === 300, 'the payload did not outlast the restart');
  },
};

const importedPolicies: Abuse = {
  title: 'Ten 80 KB policies, imported by 449 and edited',
  async prepare(server, scaled) {
    const user = await server.addUser('importer');
    const subjects = { 'local:importer': { type: 'user' } };
    const owner = { subjects, resources: { 'policy:/': ALL } };
    const putLarge = (index: number, version: number) => {
      const paths = listOf(1250, (at) => [`thing:/attributes/${index}-${version}/${at}`, ALL]);
      const entries = { owner, many: { subjects, resources: Object.fromEntries(paths) } };
      return expectStatus(user.put(`${POLICIES}/large:${index}`, { entries }), 201, 204);
    };
    await inParallel(10, 1, (index) => putLarge(index, 0));
    const imports = Object.fromEntries(listOf(10, (index) => [`large:${index}`, {}]));
    return async () => {
      await inParallel(scaled(449), 4, (index) => {
        const resources = { 'policy:/': ALL, 'thing:/': ALL, [`thing:/attributes/own${index}`]: ALL };
        const _policy = { imports, entries: { own: { subjects, resources } } };
        return expectStatus(user.put(`${THINGS}/small:${index}`, { _policy }), 201);
      });
      for (let version = 1; version <= 5; version++) {
        await putLarge(0, version);
        const { body } = await user.get('/api/2/search/things/count');
        check(body === scaled(449), `the importer sees ${body} things`);
      }
    };
  },
};

const wideTwin: Abuse = {
  title: 'Readings and PUTs of one value in 10,000 names',
  async prepare(server, scaled) {
    const url = `${THINGS}/abuse:wide/features/f`;
    const report = await deviceOf(server, 'abuse:wide');
    await expectStatus(server.admin.put(url, { properties: named(10_000) }), 201);
    return async () => {
      await report(scaled(30_000), (value) => ({ f: { xx0: value } }));
      await inParallel(scaled(200), 8, (value) =>
        expectStatus(server.admin.put(`${url}/properties/xx1`, value), 204),
      );
    };
  },
};

const endlessNames: Abuse = {
  title: 'A new name in each of 300,000 readings',
  async prepare(server, scaled) {
    const report = await deviceOf(server, 'abuse:names');
    return async () => {
      await report(scaled(300_000), (index) => ({ f: { [`n${index}`]: 1, [`n${index - 1}`]: null } }));
      await expectStatus(server.admin.get('/api/fleet/history/abuse:names/f/n1'), 200);
    };
  },
};

const rowOfCommas: Abuse = {
  title: 'A CSV row of 16 MB of commas, ten times',
  async prepare(server) {
    const file = Buffer.from(`thingId\n${','.repeat(16_000_000)}`);
    return () =>
      inParallel(10, 1, () => expectStatus(server.admin.post('/api/fleet/devices/import', file, CSV), 400));
  },
};

const largeImport: Abuse = {
  title: 'A CSV of 50,000 rows and 100 columns',
  async prepare(server, scaled) {
    const header = ['thingId', ...listOf(100, (column) => `c${column}`)];
    const rows = listOf(scaled(50_000), (row) => [
      `csv:${row}`,
      ...listOf(100, (column) => (row + column) % 97),
    ]);
    const file = Buffer.from([header, ...rows].join('\n'));
    return () => expectStatus(server.admin.post('/api/fleet/devices/import', file, CSV), 201);
  },
};

/** Small requests with much behind them. */
export const WORK = {
  pastRevisions,
  bulkCommands,
  importedPolicies,
  wideTwin,
  endlessNames,
  rowOfCommas,
  largeImport,
};
