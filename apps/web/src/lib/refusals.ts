// The server words its refusals for programs. This says them to people, and finds the field that they are about.

/** The body of a refusal. A proxy's has none of it. */
export interface Refusal {
  error?: string;
  message?: string;
  description?: string;
  field?: string;
}

/** Replaces advice about headers and JSON, by error code. An empty one leaves the advice out. */
const ADVICE: Record<string, string> = {
  'gateway:authentication.failed': '',
  'mediatype.unsupported': '',
  'access:token.expired': '',
  'route.notfound': 'The server may have been upgraded. Reload this page.',
  'access:origin.refused': 'An admin must start the server with --public-url set to this address.',
  'devices:bundle.forbidden': 'Ask an admin or one of its key holders to make you one.',
  'things:thing.notmodifiable': 'Its policy does not let you. Ask its owner or an admin.',
};

/** The input that a refusal is about, by error code, where the server names none. */
const FIELDS: Record<string, string> = {
  'access:password.short': 'password',
  'access:password.wrong': 'current',
  'access:user.conflict': 'name',
  'access:user.notfound': 'user',
  'alerts:channel.invalid': 'url',
  'alerts:webhook.invalid': 'url',
  'commands:command.toolarge': 'payload',
  'commands:subject.invalid': 'subject',
  'devices:broker.invalid': 'brokerUrl',
  'devices:device.conflict': 'thingId',
  'devices:device.notfound': 'thingId',
  'groups:device.missing': 'thingId',
  'groups:name.taken': 'name',
  'labels:code.notfound': 'code',
  'legacy:device.conflict': 'thingId',
  'legacy:topic.notallowed': 'topic',
  'rql.expression.invalid': 'filter',
  'sites:parent.invalid': 'parentId',
  'sites:site.conflict': 'id',
  'sites:timezone.invalid': 'timeZone',
  'things:id.invalid': 'thingId',
  'things:thing.conflict': 'thingId',
  'things:thing.notfound': 'thingId',
};

export function inPlainWords(status: number, refusal?: Refusal): { message: string; description?: string } {
  const { error = '', message = `The server answered with status ${status}.`, description } = refusal ?? {};
  return { message, description: (ADVICE[error] ?? description) || undefined };
}

/** The names that the refused input may have, likeliest first, and what to show beside it. */
export function fieldProblemOf(refusal: Refusal): { names: string[]; words: string } {
  const { message, description } = inPlainWords(400, refusal);
  const { field, error = '' } = refusal;
  if (field) return { names: [field, ...field.split('/').toReversed()], words: description ?? message };
  const name = FIELDS[error];
  return { names: name ? [name] : [], words: [message, description].filter(Boolean).join(' ') };
}
