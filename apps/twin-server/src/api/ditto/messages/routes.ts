import type { FastifyReply, FastifyRequest } from 'fastify';
import { ApiError } from '../../../base/errors.ts';
import type { App } from '../../../base/http/app.ts';
import { checkThingId } from '../../../base/ids/ids.ts';
import { formatPointer } from '../../../base/json/pointer.ts';
import { CLAIM, checkSubject, type Mailbox, messagePath } from '../../../core/signals/address.ts';
import type { Connections } from '../../../core/streams/connections.ts';
import { EventStream, textFrame, wantsEventStream } from '../../../core/streams/sse.ts';
import type { LiveChannel } from '../../../link/live/live.ts';
import { bytesOf, payloadFrom } from '../../../link/live/payload.ts';
import { asHeardWith } from '../../../link/live/permission.ts';
import { headersOf, relay } from './http.ts';
import { MessagePayload, MessageQuery } from './schemas.ts';

type MailRequest = FastifyRequest<{ Params: { thingId: string; featureId?: string; '*'?: string } }>;

interface Parts {
  readonly live: LiveChannel;
  readonly connections: Connections;
}

const THING = '/api/2/things/:thingId';
const tags = ['messages'];

export function addMessageRoutes(app: App, { live, connections }: Parts): void {
  function send(
    request: MailRequest,
    reply: FastifyReply,
    box: Mailbox['box'],
    subject: string,
  ): Promise<FastifyReply> {
    const thingId = checkThingId(request.params.thingId);
    const action = checkSubject(subject);
    const path = messagePath({ featureId: request.params.featureId, box }, action);
    const body = Buffer.isBuffer(request.body) ? request.body : undefined;
    const headers = headersOf(request);
    if (body?.length) headers['content-type'] ??= 'application/octet-stream';
    const value = payloadFrom(body, headers['content-type']);
    return relay(live, reply, {
      thingId,
      channel: 'live',
      criterion: 'messages',
      action,
      path,
      value,
      headers,
    });
  }

  function follow(request: MailRequest, reply: FastifyReply, box: Mailbox['box']): void {
    if (!wantsEventStream(request)) {
      throw new ApiError(
        405,
        'method.notallowed',
        'Send a message with POST, or follow messages with Accept: text/event-stream.',
      );
    }
    const { featureId, '*': subject = '' } = request.params;
    const thingId = checkThingId(request.params.thingId);
    const prefix = `${formatPointer(messagePath({ featureId, box }, ''))}/`;
    const stream = new EventStream(connections, reply);
    const stop = live.listen(({ signal }, _record, rightsOf) => {
      if (signal.thingId !== thingId || signal.criterion !== 'messages') return;
      if (!formatPointer(signal.path).startsWith(prefix) || (subject !== '' && signal.action !== subject))
        return;
      if (!asHeardWith(rightsOf(request.principal), signal)) return;
      const text = bytesOf(signal.value, signal.headers['content-type']).toString();
      stream.send(textFrame(text, { event: signal.action }));
    });
    stream.onClose(stop);
  }

  const sending = (summary: string) => ({
    config: { rawBody: true },
    schema: { summary, tags, querystring: MessageQuery, body: MessagePayload },
  });

  app.post(`${THING}/inbox/claim`, sending('Ask a thing for access to it'), (request: MailRequest, reply) =>
    send(request, reply, 'inbox', CLAIM),
  );
  for (const [owner, base] of [
    ['thing', THING],
    ['feature', `${THING}/features/:featureId`],
  ]) {
    for (const box of ['inbox', 'outbox'] as const) {
      const what = `${box === 'inbox' ? 'to' : 'from'} a ${owner}`;
      const url = `${base}/${box}/messages`;
      app.post(`${url}/*`, sending(`Send a message ${what}`), (request: MailRequest, reply) =>
        send(request, reply, box, request.params['*'] ?? ''),
      );
      for (const subject of ['', '/*']) {
        const schema = { summary: `Follow messages ${what}, as server-sent events`, tags };
        app.get(url + subject, { schema }, (request: MailRequest, reply) => follow(request, reply, box));
      }
    }
  }
}
