import type { Condition } from './schemas.ts';

/** A condition in words, for the command line and the dashboard. */
export function describeCondition(condition: Condition, duration: (seconds: number) => string): string {
  if (condition.type === 'security') {
    return condition.kinds?.length
      ? `An open ${condition.kinds.join(' or ')} event`
      : 'Any open security event';
  }
  const lasting = condition.forSeconds ? ` for ${duration(condition.forSeconds)}` : '';
  if (condition.type === 'silence') return `Silent${lasting}`;
  const name = `${condition.feature}/${condition.property}`;
  if (condition.type === 'fault') return `${name} has a sensor fault${lasting}`;
  if (condition.type === 'state') {
    return `${name} ${condition.test.replace('-', ' ')} ${JSON.stringify(condition.value)}${lasting}`;
  }
  const { direction, limit, hysteresis } = condition;
  const what =
    condition.type === 'rate' ? `The change of ${name} in ${duration(condition.perSeconds)} is` : name;
  return `${what} ${direction} ${limit}${lasting}${hysteresis ? `, until it is ${hysteresis} back` : ''}`;
}
