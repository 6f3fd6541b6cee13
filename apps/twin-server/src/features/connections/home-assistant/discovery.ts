import type { Json } from '../../../base/json/json.ts';
import { stringifyJson } from '../../../base/json/text.ts';
import { VERSION } from '../../../base/settings/version.ts';
import type { VisibleThing } from '../../../core/fleet/visible-thing.ts';
import { classesOf } from './classes.ts';
import { COMMAND_TEMPLATE } from './commands.ts';
import { type Entity, shownValue } from './entities.ts';
import { idsIn, type Topics } from './topics.ts';

export const ONLINE = 'online';
const OFFLINE = 'offline';
const MAX_STATE_LENGTH = 255;
/** Home Assistant's own range for a number is 0 to 100, which would refuse most settings. */
const UNBOUNDED = 1e9;

/** The connection's last will, by which Home Assistant learns that the server is gone. */
export interface Will {
  readonly topic: string;
  readonly message: string;
}

/** All that the broker should retain about a thing, by topic. Each entity's discovery message comes first. */
export function messagesOf(
  visible: VisibleThing,
  entities: readonly Entity[],
  { topics, will }: { topics: Topics; will: Will },
  isOnline: boolean,
): Map<string, string> {
  const { thingId } = visible;
  const messages = new Map<string, string>();
  const availability = [
    { topic: will.topic, payload_not_available: will.message },
    { topic: topics.availability(thingId) },
  ];
  const device = {
    name: visible.name || thingId,
    serial_number: thingId,
    model: visible.type?.name,
    sw_version: visible.link?.firmware || undefined,
    suggested_area: visible.site?.name,
  };
  for (const entity of entities) {
    const { key, component, name, shown, control } = entity;
    const topic = topics.config(thingId, component, key);
    const ids = idsIn(topic);
    const config = {
      name,
      unique_id: ids.entity,
      device: { identifiers: [ids.device], ...device },
      origin: { name: 'Twinseal', sw_version: VERSION },
      availability,
      availability_mode: 'all',
      ...(shown && { state_topic: topics.state(thingId, key) }),
      ...(control && {
        command_topic: topics.command(thingId, key),
        command_template: COMMAND_TEMPLATE,
        qos: 1,
      }),
      ...particularsOf(entity),
    };
    messages.set(topic, stringifyJson(config));
    const state = shown && (stateOf(shownValue(visible, shown), shown.type) || noValueIn(component));
    if (state !== undefined) messages.set(topics.state(thingId, key), state);
  }
  if (entities.length > 0) messages.set(topics.availability(thingId), isOnline ? ONLINE : OFFLINE);
  return messages;
}

/** Home Assistant removes only an entity that it has discovered since it started. This lets it discover one. */
export function standIn(configTopic: string): string {
  const { device, entity } = idsIn(configTopic);
  const unused = `${configTopic}/unused`;
  return stringifyJson({
    unique_id: entity,
    name: 'Removed',
    device: { identifiers: [device] },
    state_topic: unused,
    command_topic: unused,
  });
}

function particularsOf({ component, shown }: Entity): object {
  const { state_class, ...classes } = shown ? classesOf(shown) : {};
  const { min, max, precision } = shown ?? {};
  if (component === 'binary_sensor') return classes;
  if (component === 'sensor')
    return shown?.type === 'number'
      ? { ...classes, state_class, suggested_display_precision: precision }
      : {};
  if (component !== 'number') return {};
  const least = min ?? Math.min(-UNBOUNDED, max ?? 0);
  return {
    ...classes,
    min: least,
    max: Math.max(least, max ?? UNBOUNDED),
    step: 1 / 10 ** Math.min(precision ?? 1, 3),
    mode: 'box',
  };
}

/** Home Assistant shows `None` as unknown, except in a text field. */
function noValueIn(component: Entity['component']): string {
  return component === 'text' ? '' : 'None';
}

/** Empty for a sensor fault, and for a value of another type than declared. */
function stateOf(value: Json | undefined, type: string): string {
  if ((typeof value === 'bigint' ? 'number' : typeof value) !== type) return '';
  if (typeof value === 'boolean') return value ? 'ON' : 'OFF';
  return [...String(value).slice(0, 2 * MAX_STATE_LENGTH)].slice(0, MAX_STATE_LENGTH).join('');
}
