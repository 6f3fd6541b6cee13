import { isObject, type Json, type JsonObject, own } from '../../base/json/json.ts';
import { checkJson, isWellFormed } from '../../base/json/keys.ts';
import { overlay } from '../../base/json/merge.ts';
import { nest } from '../../base/json/pointer.ts';
import { parseJson } from '../../base/json/text.ts';
import type { LegacyRecord } from '../../core/devices/legacy-record.ts';

export const MAX_MESSAGE_BYTES = 4096;
const SEALED = /^(?:[0-9a-f]{2}){16,}$/i;
const NONCE = /^[0-9a-f]{32}$/i;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** What a message says of itself. None of it is verified yet. */
export interface LegacyMessage {
  readonly tid: string;
  /** Undefined where the field is missing or is not hex of a possible length. */
  readonly sealed: Buffer | undefined;
  readonly nonce: Buffer | undefined;
}

export function readMessage(payload: Uint8Array): LegacyMessage | undefined {
  const json = payload.length <= MAX_MESSAGE_BYTES ? readObject(payload) : undefined;
  if (typeof json?.tid !== 'string') return undefined;
  return { tid: json.tid, sealed: bytesOf(json.payload, SEALED), nonce: bytesOf(json.nonce, NONCE) };
}

export function writeMessage(tid: string, sealed: Uint8Array, nonce: Buffer): Buffer {
  const payload = Buffer.from(sealed).toString('hex');
  return Buffer.from(JSON.stringify({ payload, tid, nonce: nonce.toString('hex') }));
}

/**
 * A plaintext as a patch of features, or undefined if it is not a JSON object that a twin could hold.
 * A field goes where the mapping says; else an object is a feature, and a plain value joins the default one.
 */
export function readPatch(
  plaintext: Uint8Array,
  { feature, mapping }: Pick<LegacyRecord, 'feature' | 'mapping'>,
): JsonObject | undefined {
  // Sketches often seal a whole C string or buffer, with its zero bytes.
  const end = plaintext.indexOf(0);
  const fields = readObject(end < 0 ? plaintext : plaintext.subarray(0, end));
  if (!fields) return undefined;
  let patch: JsonObject = {};
  for (const [name, value] of Object.entries(fields)) {
    const path = own(mapping, name)?.split('/') ?? (isObject(value) ? [name] : [feature, name]);
    const part = nest(path, value);
    if (isObject(part)) patch = overlay(patch, part);
  }
  return patch;
}

function readObject(bytes: Uint8Array): JsonObject | undefined {
  try {
    const json = parseJson(utf8.decode(bytes));
    checkJson([json]);
    return isObject(json) && isWellFormed(json) ? json : undefined;
  } catch {
    return undefined;
  }
}

function bytesOf(hex: Json | undefined, form: RegExp): Buffer | undefined {
  return typeof hex === 'string' && form.test(hex) ? Buffer.from(hex, 'hex') : undefined;
}
