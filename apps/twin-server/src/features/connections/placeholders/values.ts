import { isObject, type Json, type JsonObject, own } from '../../../base/json/json.ts';
import { getAt, splitPath } from '../../../base/json/pointer.ts';
import { parseTime } from '../../../base/rql/time.ts';
import { clock } from '../../../base/time/clock.ts';
import { textOf } from '../../../link/live/headers.ts';

/** All that placeholders can refer to. What a message lacks resolves to nothing. */
export interface Context {
  readonly connectionId: string;
  /** By their lower-case names. */
  readonly headers: Readonly<Record<string, Json | undefined>>;
  /** The topic, path and value in Ditto's protocol. */
  readonly topic?: string;
  readonly path?: string;
  readonly value?: unknown;
  /** The change and its extra fields, in the shape of a thing. */
  readonly thing?: () => JsonObject;
  /** Of a message that came in. */
  readonly address?: string;
  readonly payload?: Json | undefined;
}

export type Lookup = (context: Context) => Json | undefined;

/** The parts of a topic by name. Policies have no channel. */
function partsOf({ topic = '' }: Context): Record<string, string | undefined> {
  const [namespace, name, group, ...rest] = topic.split('/');
  if (name === undefined) return {};
  const channel = group === 'things' ? rest.shift() : undefined;
  const criterion = rest.shift();
  const last = rest.length > 0 ? rest.join('/') : undefined;
  const isMessage = criterion === 'messages';
  return {
    full: topic,
    namespace,
    entityName: name,
    group,
    channel,
    criterion,
    action: isMessage ? undefined : last,
    subject: isMessage ? last : undefined,
    'action-subject': last,
  };
}

const TOPIC_PARTS = Object.keys(partsOf({ connectionId: '', headers: {}, topic: '/' }));

/** `namespace:name`, for a topic that starts with `namespace/name/`. */
export function entityIdIn(topic: string): string {
  const slash = topic.indexOf('/');
  return `${topic.slice(0, slash)}:${topic.slice(slash + 1, topic.indexOf('/', slash + 1))}`;
}

function entity(group = ''): (name: string) => Lookup | undefined {
  return (part) => {
    if (part !== 'id' && part !== 'namespace' && part !== 'name') return undefined;
    return ({ topic = '' }) => {
      const first = topic.indexOf('/');
      const second = topic.indexOf('/', first + 1);
      if (second < 0 || !topic.startsWith(group, second + 1)) return undefined;
      return part === 'id'
        ? entityIdIn(topic)
        : part === 'name'
          ? topic.slice(first + 1, second)
          : topic.slice(0, first);
    };
  };
}

function featureIds({ path = '', value }: Context): Json | undefined {
  const [root, id] = splitPath(path);
  if (root !== undefined && root !== 'features') return undefined;
  const features = root === undefined && isObject(value) ? value.features : value;
  return id ?? (isObject(features) ? Object.keys(features) : undefined);
}

function resourceType(context: Context): string {
  const { group, criterion } = partsOf(context);
  if (criterion === 'messages') return 'message';
  return group === 'things' ? 'thing' : group === 'policies' ? 'policy' : 'connection';
}

/** Unlike a pointer into a twin, it also leads into arrays. */
export function fieldAt(root: Json | undefined, path: readonly string[]): Json | undefined {
  return path.reduce((value, key) => (Array.isArray(value) ? value[Number(key)] : getAt(value, [key])), root);
}

const PREFIXES = {
  thing: entity('things'),
  policy: entity('policies'),
  entity: entity(),
  feature: (name) => (name === 'id' ? featureIds : undefined),
  topic: (name) => (TOPIC_PARTS.includes(name) ? (context) => partsOf(context)[name] : undefined),
  resource: (name) => (name === 'path' ? ({ path }) => path : name === 'type' ? resourceType : undefined),
  header: (name) => (context) => textOf(own(context.headers, name.toLowerCase())),
  request: (name) => (name === 'subjectId' ? ({ headers }) => headers['ditto-originator'] : undefined),
  connection: (name) => (name === 'id' ? ({ connectionId }) => connectionId : undefined),
  time: (name) => {
    const time = parseTime(name);
    return time && (() => time(clock.now()));
  },
  'thing-json': (name) => (context) => getAt(context.thing?.(), splitPath(name)),
  payload: (name) => (context) => fieldAt(context.payload, splitPath(name)),
  source: (name) => {
    if (name === 'address') return ({ address }) => address;
    const level = /^level-([1-9]\d*)$/.exec(name)?.[1];
    return level ? ({ address }) => address?.split('/')[Number(level) - 1] : undefined;
  },
} satisfies Record<string, (name: string) => Lookup | undefined>;

export type Prefix = keyof typeof PREFIXES;

/** What is known of a message before it is read. */
export const OF_MESSAGE: readonly Prefix[] = ['header', 'source', 'connection', 'time'];
export const OF_ENTITY: readonly Prefix[] = ['thing', 'policy', 'entity', 'feature'];
export const OF_SIGNAL: readonly Prefix[] = [
  ...OF_MESSAGE,
  ...OF_ENTITY,
  'topic',
  'resource',
  'request',
  'thing-json',
];

/** Undefined unless `placeholder`, such as `thing:id`, exists and has one of the prefixes. */
export function lookupOf(placeholder: string, prefixes: readonly Prefix[]): Lookup | undefined {
  const prefix = prefixes.find((each) => placeholder.startsWith(`${each}:`));
  const name = placeholder.slice(placeholder.indexOf(':') + 1);
  return prefix && name ? PREFIXES[prefix](name) : undefined;
}
