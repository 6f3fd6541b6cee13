import { keyPairFrom, rotatedKey, sharedSecret } from '../cipher/rotation.ts';
import type { Reply } from '../model.ts';
import { type JsonObject, refuseAll } from '../values.ts';
import { checkJson, encodeCbor } from '../wire/cbor.ts';
import type { Downlink } from '../wire/downlinks.ts';
import { MAX_PATCH_BYTES, type Notice } from '../wire/uplinks.ts';
import type { DeviceHost } from './host.ts';
import type { Session } from './session.ts';

type Message<Type extends Downlink['type']> = Extract<Downlink, { type: Type }>;
type Say = (notice: Notice) => void;

const MISSED_DEADLINE = 408;

export function answerCommand(
  session: Session,
  message: Message<'command'>,
  host: DeviceHost,
  say: Say,
): void {
  const { number, deadline, command } = message;
  if (number <= session.commandNumber) {
    if (number === session.commandNumber && session.reply) say({ type: 'reply', number, ...session.reply });
    return;
  }
  session.commandNumber = number;
  session.reply = undefined;
  const finish = (reply: Reply): void => {
    if (number === session.commandNumber) session.reply = reply;
    say({ type: 'reply', number, ...reply });
  };
  const fail = (error: unknown): void =>
    finish(failure(error instanceof Error ? error.message : String(error)));
  if (host.monotonic() >= deadline) {
    finish({ status: MISSED_DEADLINE, payload: null });
    return;
  }
  try {
    const reply = host.command?.(command) ?? { status: 404, payload: null };
    if (reply instanceof Promise) reply.then(checkReply).then(finish, fail);
    else finish(checkReply(reply));
  } catch (error) {
    fail(error);
  }
}

function failure(message: string): Reply {
  return { status: 500, payload: message.slice(0, 200) };
}

function checkReply({ status, payload }: Reply): Reply {
  // The server takes 408 as proof that the command did not run.
  if (!Number.isInteger(status) || status < 200 || status > 599 || status === MISSED_DEADLINE) {
    throw new RangeError(`A reply's status must be from 200 to 599, and not 408; it was ${status}.`);
  }
  checkJson(payload);
  if (encodeCbor(payload).length > MAX_PATCH_BYTES)
    throw new RangeError(`The reply is over ${MAX_PATCH_BYTES} bytes.`);
  return { status, payload };
}

export function answerDesired(
  session: Session,
  message: Message<'desired'>,
  host: DeviceHost,
  say: Say,
): void {
  const { version, properties } = message;
  if (version < session.desiredVersion) return;
  session.desiredVersion = version;
  const refusals =
    host.desired?.(properties) ?? refuseAll(properties, 'This device takes no desired properties.');
  say({ type: 'desired-result', version, refusals: trimmed(refusals) });
}

/** Leaves out features, last first, until the refusals fit a frame. */
function trimmed(refusals: JsonObject): JsonObject {
  const entries = Object.entries(refusals);
  while (encodeCbor(Object.fromEntries(entries)).length > MAX_PATCH_BYTES) entries.pop();
  return Object.fromEntries(entries);
}

export function answerOffer(
  session: Session,
  { keyVersion: version, serverPublic }: Message<'rotation-offer'>,
  handle: string,
  host: DeviceHost,
  say: Say,
): void {
  if (version > (session.exchange?.key ?? session.key).version) {
    const pair = keyPairFrom(host.random(32));
    const shared = sharedSecret(pair, serverPublic);
    if (shared === undefined) return;
    const devicePublic = pair.publicKey;
    const key = rotatedKey(session.key, { handle, version, serverPublic, devicePublic, shared });
    session.exchange = { key, devicePublic };
  }
  if (session.exchange?.key.version !== version) return;
  say({ type: 'rotation-answer', keyVersion: version, devicePublic: session.exchange.devicePublic });
}
