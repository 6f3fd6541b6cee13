import { setTimeout as sleep } from 'node:timers/promises';
import { check } from '../figures.ts';
import { registerFleet } from '../swarm.ts';
import { type Abuse, askWithoutReading, deviceOf, expectStatus, inParallel, listOf } from './case.ts';

const THINGS = '/api/2/things';

const unreadAnswers: Abuse = {
  title: '300 unread answers of 200 things of 99 KB',
  async prepare(server, scaled) {
    const attributes = { text: 'x'.repeat(99_000) };
    await inParallel(200, 4, (index) => server.register(`large:${index}`, { attributes }));
    const viewer = await server.addUser('viewer', 'viewer');
    return async () => {
      const sockets = [];
      while (sockets.length < scaled(300)) {
        sockets.push(askWithoutReading(server, viewer, '/api/2/search/things?option=size(200)'));
        await sleep(20);
      }
      for (const socket of sockets) socket.destroy();
    };
  },
};

const longHistory: Abuse = {
  title: 'The history of 26,000 values of 3.9 KB',
  async prepare(server, scaled) {
    const report = await deviceOf(server, 'abuse:long');
    await report(scaled(26_000), (index) => ({ f: { text: String(index).padEnd(3900, 'x') } }));
    const path = '/api/fleet/history/abuse:long/f/text?limit=26000';
    return () =>
      inParallel(5, 1, async () => {
        const { text } = await expectStatus(server.admin.get(path), 200);
        check(text.length < 20e6, `a history answer took ${text.length} bytes`);
      });
  },
};

const abandonedSearches: Abuse = {
  title: '100 abandoned searches of 300 ilike terms',
  async prepare(server, scaled) {
    await registerFleet(server, scaled(20_000));
    const viewer = await server.addUser('viewer', 'viewer');
    const filter = `or(${listOf(300, (index) => `ilike(attributes/site,"*q${index}*")`).join()})`;
    return async () => {
      const sockets = listOf(100, () =>
        askWithoutReading(server, viewer, `/api/2/search/things?filter=${filter}`),
      );
      await sleep(2000);
      await expectStatus(server.admin.get('/api/fleet/devices'), 200);
      for (const socket of sockets) socket.destroy();
      await expectStatus(server.admin.get('/api/fleet/devices?q=sensor-1'), 200);
    };
  },
};

const largeThings: Abuse = {
  title: '2,270 things of 89 KB from a user with no role',
  async prepare(server) {
    const user = await server.addUser('hoarder');
    const shapes = [
      { text: 'x'.repeat(89_000) },
      { list: listOf(29_000, () => ({})) },
      Object.fromEntries(listOf(9000, (index) => [`k${index}`, 1])),
    ];
    return async () => {
      let refused = 0;
      await inParallel(2270, 8, async (index) => {
        const request = user.put(`${THINGS}/hoard:${index}`, { attributes: shapes[index % shapes.length] });
        if ((await expectStatus(request, 201, 409)).status === 409) refused++;
      });
      check(refused > 0, 'the quota was never reached');
    };
  },
};

const manyAlerts: Abuse = {
  title: 'Fifty rules that fire on 20,000 things',
  async prepare(server, scaled) {
    const features = { f: { properties: { value: 100 } } };
    const thing = { policyId: 'alarm:all', features };
    const operator = await server.addUser('operator', 'operator');
    await expectStatus(operator.put(`${THINGS}/alarm:all`, {}), 201);
    await inParallel(scaled(20_000), 32, (index) =>
      expectStatus(operator.put(`${THINGS}/alarm:${index}`, thing), 201),
    );
    return async () => {
      for (let limit = 0; limit < 50; limit++) {
        const condition = { type: 'threshold', feature: 'f', property: 'value', direction: 'above', limit };
        await expectStatus(
          operator.post('/api/fleet/alert-rules', { name: `Over ${limit}`, condition }),
          201,
        );
      }
      await sleep(scaled(30_000));
      const { text } = await expectStatus(operator.get('/api/fleet/alerts'), 200);
      check(JSON.parse(text).items.length > 0, 'no alert fired');
    };
  },
};

const requestFlood: Abuse = {
  title: '50,000 GETs, 64 at a time',
  async prepare(server, scaled) {
    await server.register('abuse:asked');
    return () =>
      inParallel(scaled(50_000), 64, () => expectStatus(server.admin.get(`${THINGS}/abuse:asked`), 200, 429));
  },
};

/** One client that asks for more than its share. */
export const SHARE = { unreadAnswers, longHistory, abandonedSearches, largeThings, manyAlerts, requestFlood };
