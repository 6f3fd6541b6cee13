import { randomUUID } from 'node:crypto';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Type } from 'typebox';
import { ApiError } from '../../../base/errors.ts';
import type { App } from '../../../base/http/app.ts';
import type { JsonObject } from '../../../base/json/json.ts';
import { stringifyJson } from '../../../base/json/text.ts';
import { readHeaders } from '../../../link/live/headers.ts';
import { acksIn } from '../../../link/protocol/acks.ts';
import type { Services } from '../../../link/protocol/client.ts';
import { asObject, type Envelope } from '../../../link/protocol/envelope.ts';
import { Inbound } from '../../../link/protocol/inbound.ts';
import { sendAcks, whileAsking } from '../http/acks.ts';
import { refuseOtherMethods } from '../http/http.ts';
import { headersOf } from '../messages/http.ts';
import { dataOf } from './event.ts';

const CLOUD_EVENTS = '/api/2/cloudevents';

const schema = {
  summary: "Carry out a frame of Ditto's protocol that comes as a CloudEvent",
  description: 'In binary mode, with ce- headers, or structured, as application/cloudevents+json.',
  tags: ['messages'],
  body: Type.Record(Type.String(), Type.Unknown()),
  response: { 202: Type.Null({ description: 'Done.' }) },
};

export function addCloudEventRoute(app: App, services: Services): void {
  app.post(
    CLOUD_EVENTS,
    { schema, config: { rawBody: true } },
    async (request: FastifyRequest, reply: FastifyReply) => {
      const frame = frameIn(request);
      const answer = await whileAsking(reply, (gone) => {
        const peer = { gone, hold: <Result>(work: Promise<Result>) => work };
        const client = { principal: request.principal, origin: randomUUID(), peer };
        return new Inbound(services, client, () => Promise.reject(answersNothing())).receive(frame, admit);
      });
      const acks = acksIn(answer);
      if (acks) return sendAcks(reply, acks, false);
      const { status = 202, value } = answer ?? {};
      if (value instanceof ApiError) throw value;
      if (status < 300) return reply.code(202).send();
      return reply
        .code(status)
        .type('application/json')
        .send(stringifyJson(value ?? null));
    },
  );
  refuseOtherMethods(app, CLOUD_EVENTS, ['POST']);
}

/** As in Ditto, headers of the request such as `condition` and `timeout` count as the frame's. */
function frameIn(request: FastifyRequest): JsonObject {
  const body = Buffer.isBuffer(request.body) ? request.body : Buffer.alloc(0);
  const frame = asObject(dataOf(request.headers, body), "A CloudEvent's data");
  const outer = Object.entries(headersOf(request)).filter(([name]) => !/^(?:ce|content)-/.test(name));
  return { ...frame, headers: { ...readHeaders(frame.headers), ...Object.fromEntries(outer) } };
}

function admit({ topic, status, headers }: Envelope): void {
  if (status !== undefined) throw answersNothing();
  if (topic.criterion !== 'commands') return;
  if (topic.action === 'retrieve') throw answersNothing();
  headers['response-required'] = false;
}

function answersNothing(): ApiError {
  return new ApiError(
    400,
    'command.headers.invalid',
    'A CloudEvent gets no data back, so it cannot be a read, a search or an answer.',
  );
}
