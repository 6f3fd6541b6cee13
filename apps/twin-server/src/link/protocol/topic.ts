import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';

/** A topic of Ditto's protocol, such as `greenhouse/north/things/twin/commands/modify`. */
export interface Topic {
  readonly text: string;
  /** `namespace:name`, in which either part may be `_` for a command about many things. */
  readonly id: string;
  readonly group: 'things' | 'policies';
  /** Policies have no channels. */
  readonly channel: 'twin' | 'live' | undefined;
  readonly criterion: string;
  /** For a message its subject, and for an acknowledgement its label. */
  readonly action: string;
}

const COMMANDS = 'commands/(?:create|retrieve|modify|merge|delete)';
const KNOWN = new RegExp(
  `^(?:${[
    'policies/commands/(?:create|retrieve|modify|delete)',
    '(?:things/twin|things/live|policies)/acks/[^/]+',
    `things/twin/(?:${COMMANDS}|search/(?:subscribe|request|cancel))`,
    `things/live/(?:${COMMANDS}|events/(?:created|modified|merged|deleted)|messages/.+|errors)`,
  ].join('|')})$`,
);

export function parseTopic(text: string): Topic {
  const [namespace, name, ...rest] = text.split('/');
  if (!KNOWN.test(rest.join('/'))) {
    throw new ApiError(
      400,
      'protocoladapter:unknown.topicpath',
      `The topic ${quote(text)} is not one that this server takes.`,
      'A topic looks like NAMESPACE/NAME/things/twin/commands/retrieve.',
    );
  }
  const group = rest.shift() === 'things' ? 'things' : 'policies';
  const channel = group === 'policies' ? undefined : rest.shift() === 'live' ? 'live' : 'twin';
  const [criterion = '', ...action] = rest;
  return { text, id: `${namespace}:${name}`, group, channel, criterion, action: action.join('/') };
}

export function errorTopicOf(topic: Topic | undefined): string {
  if (topic === undefined) return 'unknown/unknown/things/twin/errors';
  return `${topic.text.split('/', topic.group === 'things' ? 4 : 3).join('/')}/errors`;
}
