import { ApiError } from '../../base/errors.ts';
import type { Json } from '../../base/json/json.ts';
import { stringifyJson } from '../../base/json/text.ts';

/** Ditto's default, for a thing with its metadata and for a policy. */
const MAX_ENTITY_BYTES = 100 * 1024;

type Kind = 'thing' | 'policy';

/** Returns the size in bytes. */
export function checkSize(kind: Kind, value: Json, metadata: Json = null): number {
  const bytes = Buffer.byteLength(stringifyJson(value) + (metadata === null ? '' : stringifyJson(metadata)));
  checkBytes(kind, bytes);
  return bytes;
}

export function checkBytes(kind: Kind, bytes: number): void {
  if (bytes <= MAX_ENTITY_BYTES) return;
  throw new ApiError(
    413,
    kind === 'thing' ? 'things:thing.toolarge' : 'policies:policy.toolarge',
    `The ${kind} would take ${bytes} bytes or more, and the limit is ${MAX_ENTITY_BYTES}.`,
  );
}
