import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestServer, type TestServer } from '../support/server.ts';
import { startMailServer, startReceiver } from './receivers.ts';

const CHANNELS = '/api/fleet/channels';
const HOSTILE = 'Kühler <!channel> *[x](http://a)* &\r\nBcc: eve@example.org';
const AS_TEXT = 'Kühler <!channel> *[x](http://a)* & Bcc: eve@example.org';
const LINK = 'https://twins.example/devices/a:b';

let server: TestServer;
let smtp: Awaited<ReturnType<typeof startMailServer>>;
beforeAll(async () => {
  smtp = await startMailServer();
  server = await startTestServer(smtp.settings);
});
afterAll(() => Promise.all([server.stop(), smtp.stop()]));

async function addChannel(settings: object) {
  const { status, text, body } = await server.admin.post(CHANNELS, { name: 'Ops', ...settings });
  if (status !== 201) throw new Error(text);
  const { data, channels } = server.parts;
  return {
    id: body.id,
    send(more: object = {}) {
      const notice = {
        title: HOSTILE,
        lines: [HOSTILE, '4 °C'],
        link: LINK,
        urgency: 'critical',
        recipients: [],
      };
      const message = { notice: { ...notice, ...more }, payload: {} };
      return data.transact((transaction) => channels.send(transaction, body.id, message));
    },
    state: async () => (await server.admin.get(CHANNELS)).body.items.find(({ id }) => id === body.id),
  };
}

test("a mail reaches the channel's recipients and the notice's, and a name adds no header", async () => {
  const channel = await addChannel({ kind: 'email', to: ['ada@example.org'] });
  await channel.send({ recipients: ['bo@example.org', 'ada@example.org'] });
  await expect.poll(() => smtp.mails).toHaveLength(1);
  expect(smtp.mails[0]).toMatchObject({
    recipients: ['ada@example.org', 'bo@example.org'],
    from: { address: 'twinseal@example.org' },
    subject: AS_TEXT,
    text: `${AS_TEXT}\n4 °C\n\n${LINK}\n`,
  });
});

test('a mail that is refused for good is a dead letter, and one refused for now waits', async () => {
  const gone = await addChannel({ kind: 'email', to: ['gone@example.org'] });
  const busy = await addChannel({ kind: 'email', to: ['busy@example.org'] });
  await Promise.all([gone.send(), busy.send()]);
  await expect
    .poll(gone.state)
    .toMatchObject({ deadLetters: 1, lastAttempt: { outcome: expect.stringContaining('550') } });
  await expect
    .poll(busy.state)
    .toMatchObject({ waiting: 1, lastAttempt: { outcome: expect.stringContaining('450') } });

  await server.admin.call('PATCH', `${CHANNELS}/${gone.id}`, { to: ['back@example.org'] });
  await server.admin.post(`${CHANNELS}/${gone.id}/retry`);
  await expect.poll(() => smtp.mails.at(-1)?.recipients).toEqual(['back@example.org']);
});

async function received(settings: (origin: string) => object) {
  const receiver = await startReceiver();
  const channel = await addChannel(settings(receiver.origin));
  await channel.send();
  await channel.send({ title: '€'.repeat(500), lines: Array(40).fill('€'.repeat(500)) });
  await expect.poll(() => receiver.requests).toHaveLength(2);
  const [usual, long] = receiver.bodies();
  return { usual, long, ...receiver.requests[0]!, longBytes: Buffer.byteLength(receiver.requests[1]!.body) };
}

test('Slack gets plain text within its limits', async () => {
  const { usual, long } = await received((url) => ({ kind: 'slack', url }));
  expect(usual.text).toContain('&lt;!channel&gt;');
  expect(usual.blocks).toMatchObject([
    { type: 'header', text: { type: 'plain_text', text: AS_TEXT } },
    { type: 'section', text: { type: 'plain_text', text: `${AS_TEXT}\n4 °C` } },
    { text: { text: `<${LINK}|Open in Twinseal>` } },
  ]);
  expect(long.blocks.slice(0, 2).map(({ text }) => text.text.length)).toEqual([150, 3000]);
});

test('Teams gets a card of text runs within its limit', async () => {
  const { usual, longBytes } = await received((url) => ({ kind: 'teams', url }));
  expect(usual.attachments[0].content).toMatchObject({
    body: [AS_TEXT, AS_TEXT, '4 °C'].map((text) => ({ inlines: [{ type: 'TextRun', text }] })),
    actions: [{ url: LINK }],
  });
  expect(longBytes).toBeLessThan(28_000);
});

test('Telegram gets text with no markup, and says in its answer how long to wait', async () => {
  const bot = { kind: 'telegram', token: '12:t0ken', chatId: '-100' };
  const { usual, long, url } = await received((origin) => ({ ...bot, url: origin }));
  expect(url).toBe('/bot12:t0ken/sendMessage');
  expect(usual).toEqual({
    chat_id: '-100',
    text: `${AS_TEXT}\n${AS_TEXT}\n4 °C\n${LINK}`,
    link_preview_options: { is_disabled: true },
  });
  expect(long.text).toHaveLength(4096);

  const flooded = await startReceiver();
  flooded.next.push([429, {}, '{"ok":false,"parameters":{"retry_after":40}}']);
  const channel = await addChannel({ ...bot, url: flooded.origin });
  await channel.send();
  await expect.poll(async () => (await channel.state()).nextAttemptAt - Date.now()).toBeGreaterThan(20_000);
});

test('ntfy gets JSON at its root, with the topic and the token', async () => {
  const { usual, long, url, headers } = await received((origin) => ({
    kind: 'ntfy',
    url: `${origin}/ntfy/cold-store`,
    token: 'tk_t0ken',
  }));
  expect([url, headers.authorization]).toEqual(['/ntfy/', 'Bearer tk_t0ken']);
  expect(usual).toMatchObject({ topic: 'cold-store', title: AS_TEXT, priority: 5, click: LINK });
  expect(Buffer.byteLength(long.message)).toBeLessThanOrEqual(4096);
});

test('no token is read back, and only admins see where a channel leads', async () => {
  const operator = await server.addUser('olga', 'operator');
  const { id } = await addChannel({ kind: 'email', to: ['ada@example.org'] });
  expect((await operator.get(CHANNELS)).text).not.toMatch(/ada@example|127\.0/);
  expect((await operator.get(`${CHANNELS}/${id}/deliveries`)).status).toBe(403);
  for (const path of [CHANNELS, '/api/fleet/audit'])
    expect((await server.admin.get(path)).text).not.toMatch(/t0ken|cold-store/);
});

test.each([
  [{ kind: 'email' }, /needs \\"to/],
  [{ kind: 'email', to: ['a@example.org, b@example.org'] }, /to\/0/],
  [{ kind: 'slack', url: 'http://127.0.0.1', to: [] }, /takes no/],
  [{ kind: 'ntfy', url: 'http://127.0.0.1/' }, /end in a topic/],
  [{ kind: 'webhook', url: 'http://user:50%@127.0.0.1/' }, /%25/],
])('the channel %j is refused', async (settings, cause) => {
  await expect(addChannel(settings)).rejects.toThrow(cause);
});
