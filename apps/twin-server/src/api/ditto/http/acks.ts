import type { FastifyReply } from 'fastify';
import { stringifyJson } from '../../../base/json/text.ts';
import { type Acks, statusOf } from '../../../link/acks/acknowledgements.ts';
import { WEAK_HEADER } from '../../../link/acks/issuer.ts';

/** Runs `wait` with a signal that aborts when the client hangs up or its login ends. */
export function whileAsking<Result>(
  reply: FastifyReply,
  wait: (gone: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const gone = new AbortController();
  const stopListening = reply.request.onAccessEnd(() => gone.abort());
  reply.raw.once('close', () => gone.abort());
  return wait(gone.signal).finally(stopListening);
}

/** One acknowledgement is the response itself, and several are an object by label. */
export function sendAcks(reply: FastifyReply, acks: Acks, responseRequired: boolean): FastifyReply {
  const status = statusOf(acks);
  if (!responseRequired && status < 300) return reply.code(202).send();
  const [first, second] = Object.values(acks);
  const body = second ? acks : first?.payload;
  if (!second && first?.headers[WEAK_HEADER]) reply.header(WEAK_HEADER, 'true');
  reply.code(status);
  return body === undefined ? reply.send() : reply.type('application/json').send(stringifyJson(body));
}
