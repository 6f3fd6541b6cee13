import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';
import { getAt } from '../../base/json/pointer.ts';
import { widestEffect } from '../../base/json/purge.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { Rights } from '../../core/policies/rights.ts';
import { CLAIM } from '../../core/signals/address.ts';
import type { Signal } from '../../core/signals/signal.ts';
import { visibleSignal } from '../../core/signals/visible.ts';
import { thingNotFound, thingNotModifiable } from '../../core/twins/errors.ts';
import type { LiveThing } from '../../core/twins/record.ts';

export function isClaim({ criterion, action, path }: Signal): boolean {
  return criterion === 'messages' && action === CLAIM && path[0] === 'inbox';
}

export function isQuery({ criterion, action }: Signal): boolean {
  return criterion === 'commands' && action === 'retrieve';
}

/** A live command or event needs what the same change to the twin would need. */
export function checkMaySend(sender: Principal, rights: Rights, record: LiveThing, signal: Signal): void {
  const { thingId, criterion, action, path, value = null } = signal;
  if (criterion === 'messages') {
    if (isClaim(signal) ? sender.role !== 'viewer' : rights.scope('WRITE', 'message').at(path).all) return;
    throw new ApiError(
      403,
      'messages:send.notallowed',
      `You may not send this message to or from the thing ${quote(thingId)}.`,
      `Its policy must grant you WRITE on ${quote(`message:/${path.join('/')}`)}.`,
    );
  }
  if (isQuery(signal)) {
    if (rights.readThing.at(path).any) return;
    throw thingNotFound(thingId);
  }
  const scope = rights.writeThing.at(path);
  const isPatch = action === 'merge' || action === 'merged';
  if (isPatch ? scope.coversPatch(widestEffect(value), getAt(record.thing, path)) : scope.all) return;
  if (criterion === 'commands') throw thingNotModifiable(thingId);
  throw new ApiError(403, 'things:event.notallowed', `You may not send this event about ${quote(thingId)}.`);
}

/** The signal as a listener may see it, if at all. */
export function asHeardWith(rights: Rights, signal: Signal): Signal | undefined {
  if (signal.criterion !== 'messages') return visibleSignal(rights.readThing, signal);
  return rights.scope('READ', 'message').at(signal.path).here ? signal : undefined;
}
