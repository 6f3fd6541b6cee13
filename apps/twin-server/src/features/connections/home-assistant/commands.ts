import { ApiError } from '../../../base/errors.ts';
import { parseJsonBody } from '../../../base/http/body.ts';
import { isObject, type Json, type JsonObject, own } from '../../../base/json/json.ts';
import { formatPointer, nest } from '../../../base/json/pointer.ts';
import { MERGE_PATCH } from '../../../core/signals/signal.ts';
import type { LiveThing } from '../../../core/twins/record.ts';
import { checkSetting } from '../../../core/types/ranges.ts';
import type { Transaction } from '../../../storage/contract/collection.ts';
import type { Control, Entity } from './entities.ts';
import { commandTimes } from './record.ts';

/** How far the time in a command may be from the server's, either way. */
export const WINDOW_MS = 30_000;
const MAX_BYTES = 2048;

/** Has Home Assistant put the time into each command, by which a copy or a late one can be told. */
export const COMMAND_TEMPLATE = '{"value": {{ value | tojson }}, "time": {{ now().timestamp() }} }';

export interface Order {
  readonly value: Json;
  /** Unix time in ms, with a fraction. */
  readonly at: number;
}

export function refused(message: string): ApiError {
  return new ApiError(400, 'connectivity:message.mapping.failed', message);
}

export function readOrder(payload: Buffer): Order {
  const json = payload.length <= MAX_BYTES && payload.includes('{') ? parseJsonBody(payload) : null;
  if (isObject(json) && typeof json.time === 'number')
    return { value: json.value ?? null, at: json.time * 1000 };
  throw refused(`A command looks like {"value": "ON", "time": UNIX_SECONDS}, in at most ${MAX_BYTES} bytes.`);
}

/** Throws unless the command is recent, and later than the last on its topic. It is then the last. */
export function admitOnce(transaction: Transaction, twin: LiveThing, topic: string, { at }: Order): void {
  const { now } = transaction;
  const { thingId } = twin.thing;
  if (Math.abs(now - at) > WINDOW_MS) {
    const off = `${Math.round(Math.abs(now - at) / 1000)} s ${at < now ? 'old' : 'ahead'}`;
    throw refused(
      `Ignored a command that is ${off}: it is a replay, or Home Assistant's clock and ours differ.`,
    );
  }
  const times = transaction.get(commandTimes, thingId) ?? {};
  // The times of an earlier thing with this id went with it.
  if (at <= (own(times, topic) ?? twin.created))
    throw refused('Ignored a command that is a copy, or was overtaken.');
  transaction.write(commandTimes, thingId, { ...times, [topic]: at });
}

/** The frame of Ditto's protocol that does what the entity was told. */
export function frameOf(thingId: string, { shown }: Entity, control: Control, order: Order): JsonObject {
  const value = control.type === 'boolean' ? switched(order.value) : order.value;
  if (control.kind === 'command' && control.type) {
    const { command: feature, parameter: property = '', type } = control;
    checkSetting({ ...shown, feature, property, type }, value);
  } else if (shown) checkSetting(shown, value);
  const things = `${thingId.replace(':', '/')}/things`;
  if (control.kind === 'desire') {
    const headers = { 'content-type': MERGE_PATCH };
    // A merge, since the feature may not exist yet.
    return {
      topic: `${things}/twin/commands/merge`,
      headers,
      path: '/features',
      value: nest(control.path.slice(1), value),
    };
  }
  return {
    topic: `${things}/live/messages/${control.command}`,
    headers: { timeout: `${WINDOW_MS}ms` },
    path: formatPointer(control.path),
    value: control.parameter === undefined ? {} : nest([control.parameter], value),
  };
}

function switched(value: Json): boolean {
  if (value === 'ON' || value === 'OFF') return value === 'ON';
  throw refused('A switch takes "ON" or "OFF".');
}
