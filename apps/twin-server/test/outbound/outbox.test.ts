import { expect, test } from 'vitest';
import { enqueue, MAX_ATTEMPTS, MAX_WAITING, noteAttempt, queues } from '../../src/outbound/outbox/queue.ts';
import { records } from '../../src/storage/contract/collection.ts';
import { useFleet } from '../fleet/support.ts';
import { startReceiver } from './receivers.ts';

const fleet = useFleet();

async function addWebhook() {
  const receiver = await startReceiver();
  const { id } = (await fleet.admin.post('/api/fleet/webhooks', { name: 'Ops', url: receiver.url })).body;
  const { data, channels } = fleet.server.parts;
  const notice = { lines: [], link: '', urgency: 'none', recipients: [] };
  return Object.assign(receiver, {
    id,
    send: (...titles: string[]) =>
      data.transact((transaction) => {
        for (const title of titles)
          channels.send(transaction, id, { notice: { ...notice, title }, payload: [title] });
      }),
    state: async () => (await fleet.read('channels')).items.find((channel) => channel.id === id),
  });
}

test.each([
  ['in seconds', { 'retry-after': '60' }],
  [
    "as a date on the receiver's clock",
    { date: new Date(1000).toUTCString(), 'retry-after': new Date(61_000).toUTCString() },
  ],
])('Retry-After %s is honoured, also across a restart', async (_, headers) => {
  const hook = await addWebhook();
  hook.next.push([429, headers]);
  await hook.send('first');
  await expect.poll(hook.state).toMatchObject({ lastAttempt: { outcome: 'Status 429' } });
  await fleet.server.restart();
  const { nextAttemptAt, lastAttempt } = await hook.state();
  expect(nextAttemptAt - lastAttempt.at).toBeCloseTo(60_000, -2);
  expect(hook.requests).toHaveLength(1);

  await fleet.admin.post(`/api/fleet/channels/${hook.id}/retry`);
  await expect.poll(hook.state).toMatchObject({ waiting: 0, lastAttempt: { delivered: true } });
});

test('a permanent refusal is a dead letter at once, holds up nothing, and can be sent again', async () => {
  const hook = await addWebhook();
  hook.next.push([400]);
  await hook.send('refused', 'later');
  await expect.poll(hook.state).toMatchObject({ waiting: 0, deadLetters: 1, dropped: 1 });
  expect(await fleet.read(`channels/${hook.id}/deliveries`)).toMatchObject({
    attempts: [
      { summary: 'later', delivered: true },
      { summary: 'refused', delivered: false },
    ],
    deadLetters: [{ summary: 'refused', outcome: 'Status 400' }],
  });

  expect((await fleet.admin.post(`/api/fleet/channels/${hook.id}/retry`)).body).toEqual({ count: 1 });
  await expect.poll(hook.bodies).toEqual([['refused'], ['later'], ['refused']]);
  expect(hook.requests[2]!.headers['webhook-id']).toBe(hook.requests[0]!.headers['webhook-id']);
  expect(await hook.state()).toMatchObject({ deadLetters: 0 });
});

test('a sender that throws has made an attempt, and its words stay out of the log', async () => {
  const { data, outbox } = fleet.server.parts;
  const address = { kind: 'clumsy', destination: 'somewhere' };
  outbox.register({
    kind: 'clumsy',
    has: async () => true,
    send: () => {
      throw new URIError('https://user:t0ken%@host');
    },
  });
  await data.transact((transaction) => outbox.add(transaction, address, { summary: '', message: 1 }));
  await expect.poll(() => data.all(queues).get('somewhere')?.attempts).toBe(2);
  const { attempts } = await data.read((reader) => outbox.deliveries(reader, address));
  expect(attempts[0]!.outcome).toBe('It could not be sent: URIError');
  expect(attempts.at(-2)!.at - attempts.at(-1)!.at).toBeGreaterThanOrEqual(1000);
});

test('a queue is bounded, and gives a letter up in the end', async () => {
  const { data, outbox } = fleet.server.parts;
  const address = { kind: 'unserved', destination: 'dead' };
  const letter = (n: number) => ({ id: `${n}`, summary: '', message: n });
  await data.transact((transaction) => {
    for (let n = 0; n < MAX_WAITING + 5; n++) enqueue(transaction, address, letter(n));
    for (let n = 0; n < MAX_ATTEMPTS; n++)
      noteAttempt(transaction, address, letter(5), { state: 'failed', outcome: '' });
  });
  const backlog = await data.read((reader) => outbox.backlog(reader, address));
  expect(backlog).toMatchObject({ waiting: MAX_WAITING - 1, deadLetters: 6, dropped: 6 });
});

test('deliveries that version 1 left waiting go out, with their ids and in order', async () => {
  const hook = await addWebhook();
  await fleet.server.parts.data.transact((transaction) => {
    const outbox = { head: 9, tail: 11, attempts: 3, dueAt: 0, dropped: 2 };
    transaction.write(records('webhook-outboxes'), hook.id, outbox);
    for (const n of [9, 10])
      transaction.write(records('webhook-messages'), `${hook.id}/${n}`, { id: `old-${n}`, body: `[${n}]` });
  });
  await fleet.server.restart();
  await expect.poll(hook.bodies).toEqual([[9], [10]]);
  expect(hook.requests.map(({ headers }) => headers['webhook-id'])).toEqual(['old-9', 'old-10']);
  await expect.poll(hook.state).toMatchObject({ waiting: 0, dropped: 2 });
});
