import { ApiError } from '../../base/errors.ts';
import { missingField } from '../../base/json/keys.ts';
import type { Actor } from '../../core/entities/actor.ts';
import type { AckRequest } from '../../core/entities/command.ts';
import { Guard } from '../../core/twins/guard.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { type Acks, ackOf, statusOf } from '../acks/acknowledgements.ts';
import type { Issuer } from '../acks/issuer.ts';
import { passedOn, textOf } from '../live/headers.ts';
import { bytesOf, checkPayloadSize } from '../live/payload.ts';
import type { Client, Services } from './client.ts';
import { answerHeaders, type Envelope, type Frame } from './envelope.ts';

/** Takes a client's acknowledgement, whose label ends its topic. One about a hidden thing is dropped in silence. */
export async function receiveAck(
  { data }: Services,
  { principal }: Client,
  issuer: Issuer,
  { topic, headers, status, value }: Envelope,
): Promise<void> {
  issuer.checkDeclared(topic.action);
  const correlationId = textOf(headers['correlation-id']);
  if (status === undefined) throw missingField('status');
  if (correlationId === undefined) {
    const message = 'An acknowledgement needs the correlation-id of what it acknowledges.';
    throw new ApiError(400, 'acknowledgement:correlation-id.missing', message);
  }
  checkPayloadSize(bytesOf(value, 'application/json'));
  if (topic.group === 'things' && (await data.read((reader) => isHidden(reader, principal, topic.id))))
    return;
  issuer.give(topic, correlationId, topic.action, ackOf(correlationId, status, value, passedOn(headers)));
}

/** A thing that is gone is not hidden, or its deletion could not be acknowledged. */
function isHidden(reader: Reader, actor: Actor, thingId: string): boolean {
  const record = findThing(reader, thingId);
  const rights = new Guard(reader).rights(actor, record);
  return record !== undefined && !rights.readThing.any && !rights.scope('READ', 'message').any;
}

/** The frame as its receiver gets it: with a request for those of the labels that it has declared. */
export function asking(frame: Frame, issuer: Issuer, request: AckRequest | undefined): Frame {
  const owed = request && issuer.owed(request);
  if (!owed?.length) return frame;
  const timeout = request?.timeout ?? frame.headers.timeout;
  return { ...frame, headers: { ...frame.headers, 'requested-acks': owed, timeout } };
}

/** The one answer to a command or message that requested custom acknowledgements. */
export function acksFrame({ topic, headers }: Envelope, acks: Acks): Frame {
  return {
    topic: `${topic.text.split('/', 4).join('/')}/acks`,
    headers: { ...answerHeaders(headers), timeout: headers.timeout },
    path: '/',
    value: acks,
    status: statusOf(acks),
  };
}

/** The acknowledgements in an answer that `acksFrame` made. */
export function acksIn(answer: Frame | undefined): Acks | undefined {
  return answer?.topic.split('/')[4] === 'acks' ? (answer.value as Acks) : undefined;
}
