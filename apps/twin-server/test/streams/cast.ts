import { afterAll } from 'vitest';
import { startTestServer } from '../support/server.ts';

/** A server for one test file, with two users who see only what a policy grants them. */
export async function startWithAliceAndBob() {
  const server = await startTestServer();
  afterAll(() => server.stop());
  return { server, alice: await server.addUser('alice'), bob: await server.addUser('bob') };
}

/** Alice may do everything. `forBob` maps a resource to his grants, or to null to revoke READ. */
export function policyWith(forBob: Record<string, string[] | null>, bob = {}) {
  const all = { grant: ['READ', 'WRITE'], revoke: [] };
  const effects = (grant) => ({ grant: grant ?? [], revoke: grant ? [] : ['READ'] });
  return {
    entries: {
      owner: {
        subjects: { 'local:alice': { type: 'user' } },
        resources: { 'thing:/': all, 'policy:/': all, 'message:/': all },
      },
      guest: {
        subjects: { 'local:bob': { type: 'user', ...bob } },
        resources: Object.fromEntries(Object.entries(forBob).map(([key, grant]) => [key, effects(grant)])),
      },
    },
  };
}
