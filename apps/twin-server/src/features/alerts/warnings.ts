import { ApiError } from '../../base/errors.ts';
import type { Json } from '../../base/json/json.ts';
import { knownItems } from '../../core/fleet/known.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { checkSetting } from '../../core/types/ranges.ts';
import { idOf } from '../../core/types/record.ts';
import type { Needs } from '../feature.ts';
import { isOnValue } from './conditions.ts';
import type { AlertRule } from './schemas.ts';

/** What looks like a slip in a rule. It is saved all the same, since its devices may be yet to come. */
export async function warningsAbout(
  needs: Needs<'data' | 'fleet'>,
  principal: Principal,
  rule: AlertRule,
): Promise<string[]> {
  const { condition, actions = [], thingId } = rule;
  const { properties, partial } = await knownItems(needs, principal, {
    thingIds: thingId ? [thingId] : undefined,
  });
  const known = new Map(properties.map((property) => [idOf(property), property]));
  const among = thingId ?? (partial ? 'any of the first 200 devices' : 'any device');
  const unknown = (id: string): string[] => (known.has(id) ? [] : [`No type has ${id}, nor does ${among}.`]);

  const warnings = isOnValue(condition) ? unknown(idOf(condition)) : [];
  for (const action of actions) {
    const property = action.type === 'desired' && known.get(idOf(action));
    try {
      if (property && action.value !== null) checkSetting(property, action.value as Json);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      warnings.push(error.message);
    }
  }
  return warnings;
}
