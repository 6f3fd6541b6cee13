import { ApiError } from '../errors.ts';
import type { Json } from '../json/json.ts';
import { stringifyJson } from '../json/text.ts';

/** Ditto's default, for a thing with its metadata and for a policy. */
export const MAX_ENTITY_BYTES = 100 * 1024;

export function checkSize(kind: 'thing' | 'policy', ...parts: Json[]): void {
  const bytes = parts.reduce<number>(
    (sum, part) => sum + (part === null ? 0 : Buffer.byteLength(stringifyJson(part))),
    0,
  );
  if (bytes <= MAX_ENTITY_BYTES) return;
  throw new ApiError(
    413,
    kind === 'thing' ? 'things:thing.toolarge' : 'policies:policy.toolarge',
    `The ${kind} would take ${bytes} bytes, and the limit is ${MAX_ENTITY_BYTES}.`,
  );
}
