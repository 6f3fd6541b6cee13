import { ApiError } from '../../base/errors.ts';
import { checkThingId } from '../../base/ids/ids.ts';
import type { JsonObject } from '../../base/json/json.ts';
import { checkJson, quote } from '../../base/json/keys.ts';
import type { Transaction } from '../../storage/contract/collection.ts';
import type { Actor } from '../entities/actor.ts';
import { checkSize } from '../entities/limits.ts';
import { chargeChange, chargeNew } from '../entities/quota.ts';
import { devicePolicy, withDevice } from '../policies/defaults.ts';
import { findPolicy, rightsUnder } from '../policies/enforcer.ts';
import { policies } from '../policies/record.ts';
import { refuseSitePolicy } from '../policies/site-policies.ts';
import { edited, findThing, type Thing, things } from './record.ts';

/**
 * Gives a device a twin to write to. A new thing gets a policy of the same id. If the thing or that
 * policy is there already, the actor must be free to change both, and the device is added to the policy.
 */
export function provisionTwin(
  transaction: Transaction,
  actor: Actor,
  thingId: string,
  attributes: JsonObject = {},
  { mayAdoptPolicy = false } = {},
): { created: boolean } {
  checkThingId(thingId);
  checkJson(attributes, 1);
  const at = transaction.now;
  const existing = findThing(transaction, thingId);
  const policyId = existing?.thing.policyId ?? thingId;
  refuseSitePolicy(policyId);
  const found = findPolicy(transaction, policyId);
  if (existing !== undefined || found !== undefined) {
    const onThing = rightsUnder(transaction, actor, policyId, thingId).writeThing;
    const onPolicy = rightsUnder(transaction, actor, policyId, policyId).scope('WRITE', 'policy');
    if (!onThing.all || !(onPolicy.all || mayAdoptPolicy)) {
      throw new ApiError(
        409,
        'things:thing.conflict',
        `The id ${quote(thingId)} is taken by a thing or policy that you may not change.`,
        'Choose another id, or ask its owner to register the device.',
      );
    }
  }
  const policy = withDevice(found ?? devicePolicy(policyId, actor.subject), thingId);
  if (found === undefined) chargeNew(transaction, 'policy', policyId, policy, actor);
  else {
    checkSize('policy', policy);
    chargeChange(transaction, 'policy', policyId, policy);
  }
  if (policy !== found) transaction.write(policies, policyId, { op: 'set', at, policy });

  const cause = { subject: actor.subject };
  const hasAttributes = Object.keys(attributes).length > 0;
  if (existing === undefined) {
    const thing: Thing = hasAttributes ? { thingId, policyId, attributes } : { thingId, policyId };
    checkSize('thing', thing);
    chargeNew(transaction, 'thing', thingId, [thing, null], actor);
    transaction.write(things, thingId, { op: 'create', at, cause, thing });
  } else if (hasAttributes) {
    const edit = { op: 'merge', path: ['attributes'], value: attributes } as const;
    const thing = edited(existing.thing, edit);
    checkSize('thing', thing, existing.metadata);
    chargeChange(transaction, 'thing', thingId, [thing, existing.metadata]);
    transaction.write(things, thingId, { ...edit, at, cause });
  }
  return { created: existing === undefined };
}
