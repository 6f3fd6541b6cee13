import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';

/** A denied read looks like a missing thing, so that it gives nothing away. */
export function thingNotFound(thingId: string): ApiError {
  return new ApiError(
    404,
    'things:thing.notfound',
    `The thing ${quote(thingId)} does not exist, or you may not read it.`,
  );
}

export function thingNotModifiable(thingId: string): ApiError {
  return new ApiError(
    403,
    'things:thing.notmodifiable',
    `You may not do this to the thing ${quote(thingId)}.`,
    'Its policy must grant you WRITE on the resource and on everything under it.',
  );
}
