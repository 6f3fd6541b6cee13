import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type RequestListener } from 'node:http';
import { createServer as createTlsServer, type ServerOptions } from 'node:https';
import type { AddressInfo } from 'node:net';
import { buffer, text } from 'node:stream/consumers';
import PostalMime, { type Email } from 'postal-mime';
import { SMTPServer } from 'smtp-server';
import { onTestFinished } from 'vitest';

interface Received {
  url?: string;
  headers: IncomingHttpHeaders;
  body: string;
  at: number;
}

/** Answers with each of `next` once, and then with `status`. It stops when the test ends. */
export async function startReceiver(status = 200, tls?: ServerOptions) {
  const receiver = {
    status,
    /** By path, in place of `status`. */
    statusAt: {} as Record<string, number>,
    next: [] as [status: number, headers?: Record<string, string>, body?: string][],
    requests: [] as Received[],
    bodies: () => receiver.requests.map(({ body }) => JSON.parse(body)),
  };
  const listener: RequestListener = async (request, response) => {
    const { url, headers } = request;
    receiver.requests.push({ url, headers, body: await text(request), at: performance.now() });
    const [code, more, body] = receiver.next.shift() ?? [receiver.statusAt[url] ?? receiver.status];
    response.writeHead(code, { location: '/elsewhere', ...more }).end(body);
  };
  const server = tls ? createTlsServer(tls, listener) : createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const origin = `http${tls ? 's' : ''}://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return Object.assign(receiver, { origin, url: `${origin}/hook/t0ken` });
}

/** A real SMTP server that wants a login. It refuses the mailboxes `gone` for good and `busy` for now. */
export async function startMailServer() {
  const mails: (Email & { recipients: string[] })[] = [];
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ username, password }, _, done) =>
      password === 'p@ss' ? done(null, { user: username }) : done(new Error('Wrong password')),
    onRcptTo({ address }, _, done) {
      const responseCode = { gone: 550, busy: 450 }[address.split('@')[0]];
      done(responseCode && Object.assign(new Error('No such luck'), { responseCode }));
    },
    async onData(stream, { envelope }, done) {
      const mail = await PostalMime.parse(await buffer(stream));
      mails.push({ ...mail, recipients: envelope.rcptTo.map(({ address }) => address) });
      done();
    },
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    mails,
    settings: {
      smtpUrl: `smtp://twinseal:p%40ss@127.0.0.1:${server.server.address().port}`,
      mailFrom: 'Twinseal <twinseal@example.org>',
    },
    stop: () => new Promise((resolve) => server.close(resolve)),
  };
}
