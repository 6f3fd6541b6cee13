import { afterAll, beforeAll } from 'vitest';
import { startTestServer } from '../support/server.ts';

export const R = { grant: ['READ'], revoke: [] };
export const RW = { grant: ['READ', 'WRITE'], revoke: [] };
export const revoke = (...permissions) => ({ grant: [], revoke: permissions });

export const entryFor = (name, resources, more = {}) => ({
  subjects: { [`local:${name}`]: { type: 'user' } },
  resources,
  ...more,
});
export const OWNER = entryFor('alice', { 'thing:/': RW, 'policy:/': RW, 'message:/': RW });

export const failure = ({ status, body }) => `${status} ${body?.error}`;

/** One server for a test file, with the users alice and bob. */
export function useTwins() {
  let count = 0;
  const world = {
    server: undefined,
    alice: undefined,
    bob: undefined,
    /** A new thing of alice's, on which bob has the given resources. */
    async addThing(content = {}, forBob = {}) {
      const id = `test:thing${++count}`;
      const [url, policyUrl] = [`/api/2/things/${id}`, `/api/2/policies/${id}`];
      const _policy = { entries: { owner: OWNER, guest: entryFor('bob', forBob) } };
      const created = await world.alice.put(url, { ...content, _policy });
      if (created.status !== 201) throw new Error(created.text);
      return { id, url, policyUrl };
    },
  };
  beforeAll(async () => {
    world.server = await startTestServer();
    world.alice = await world.server.addUser('alice');
    world.bob = await world.server.addUser('bob');
  });
  afterAll(() => world.server.stop());
  return world;
}
