import { ApiError } from '../errors.ts';
import { isValidKey, quote } from '../json/keys.ts';

export const DEFAULT_NAMESPACE = 'org.eclipse.ditto';
const MAX_ID_LENGTH = 256;
const NAMESPACE = /^(?:[a-zA-Z]\w*(?:[.-][a-zA-Z]\w*)*)?$/;
const RULE = `An id is namespace:name, at most ${MAX_ID_LENGTH} characters, such as greenhouse:north. The namespace is words that start with a letter, joined by dots or dashes. The name has no slash and no control character.`;

export function isNamespace(text: string): boolean {
  return text.length < MAX_ID_LENGTH && NAMESPACE.test(text);
}

/** Things and policies share one form of id. */
export function isEntityId(id: string): boolean {
  const colon = id.indexOf(':');
  return (
    colon >= 0 &&
    id.length <= MAX_ID_LENGTH &&
    isNamespace(id.slice(0, colon)) &&
    isValidKey(id.slice(colon + 1))
  );
}

export function namespaceOf(id: string): string {
  return id.slice(0, id.indexOf(':'));
}

export function checkThingId(id: string): string {
  if (isEntityId(id)) return id;
  throw new ApiError(400, 'things:id.invalid', `${quote(id)} is not a valid thing id.`, RULE);
}

export function checkPolicyId(id: string): string {
  if (isEntityId(id)) return id;
  throw new ApiError(400, 'policies:id.invalid', `${quote(id)} is not a valid policy id.`, RULE);
}
