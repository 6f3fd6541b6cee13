import { expect, test } from 'vitest';
import { startTestServer } from '../support/server.ts';

test('a live merge with a pattern needs WRITE on all that the pattern could remove', async () => {
  const server = await startTestServer();
  const bob = await server.addUser('bob');
  await server.admin.put('/api/2/things/live:lamp', { attributes: { open: { a: 1 }, locked: 1 } });
  await server.admin.put('/api/2/policies/live:lamp/entries/bob', {
    subjects: { 'local:bob': { type: 'user' } },
    resources: {
      'thing:/': { grant: ['READ', 'WRITE'], revoke: [] },
      'thing:/attributes/locked': { grant: [], revoke: ['WRITE'] },
    },
  });
  const merge = (attributes: object) =>
    bob.patch('/api/2/things/live:lamp?channel=live&timeout=0', { attributes });
  expect((await merge({ '{{ ~.*~ }}': null })).status).toBe(403);
  expect((await merge({ open: { '{{ ~.*~ }}': null } })).status).toBe(202);
  await server.stop();
});
