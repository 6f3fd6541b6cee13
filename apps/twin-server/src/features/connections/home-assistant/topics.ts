import { hash } from 'node:crypto';
import { unescape as decode } from 'node:querystring';

/** The MQTT topics of one connection to Home Assistant. */
export class Topics {
  /** Where Home Assistant says that it has started. */
  readonly birth: string;
  readonly #base: string;
  readonly #discovery: string;

  constructor(base: string, discoveryPrefix: string) {
    this.birth = `${discoveryPrefix}/status`;
    this.#base = base;
    this.#discovery = discoveryPrefix;
  }

  availability(thingId: string): string {
    return `${this.#base}/${level(thingId)}/availability`;
  }

  state(thingId: string, key: string): string {
    return `${this.#base}/${level(thingId)}/${level(key)}/state`;
  }

  command(thingId: string, key: string): string {
    return `${this.#base}/${level(thingId)}/${level(key)}/set`;
  }

  /** What a command topic is about. Undefined for any other spelling of it. */
  commanded(topic: string): { thingId: string; key: string } | undefined {
    const [thingId = '', key = ''] = topic
      .split('/')
      .slice(-3, -1)
      .map((part) => decode(part));
    return this.command(thingId, key) === topic ? { thingId, key } : undefined;
  }

  /** The base counts, so that two installations with the same thing ids can share one Home Assistant. */
  config(thingId: string, component: string, key: string): string {
    return `${this.#discovery}/${component}/${idOf(thingId, this.#base)}/${idOf(key, '')}/config`;
  }
}

export function isConfig(topic: string): boolean {
  return topic.endsWith('/config');
}

/** The ids by which Home Assistant knows the device and the entity of a discovery topic. */
export function idsIn(configTopic: string): { device: string; entity: string } {
  const [device = '', object] = configTopic.split('/').slice(-3, -1);
  return { device, entity: `${device}-${object}` };
}

function level(text: string): string {
  return encodeURIComponent(text).replaceAll('%3A', ':');
}

/** Home Assistant takes letters, digits, `_` and `-`. The digest keeps apart what would look the same. */
function idOf(text: string, scope: string): string {
  return `${text.replace(/\W/g, '_').slice(0, 40)}-${hash('sha256', `${scope} ${text}`).slice(0, 12)}`;
}
