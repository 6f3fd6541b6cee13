import { records } from '../../storage/contract/collection.ts';
import type { RuleInput, Severity } from './schemas.ts';

export interface RuleRecord extends RuleInput {
  readonly id: string;
  readonly severity: Severity;
  readonly enabled: boolean;
  /** The user who saved it last. The rule sees what that user may read at the time. */
  readonly author: string;
}

/** One time that a rule fired. */
export interface Episode {
  readonly firedAt: number;
  readonly resolvedAt: number | null;
  readonly message: string;
  readonly value: number | null;
  readonly acknowledged: { readonly by: string; readonly at: number } | null;
}

/** How one rule stands for one thing. */
export interface AlertRecord {
  readonly ruleId: string;
  readonly thingId: string | null;
  /** Since when the condition holds, while the rule waits out its duration. */
  readonly pendingSince?: number | undefined;
  readonly episode?: Episode | undefined;
  readonly timesFired: number;
}

export const ruleRecords = records<RuleRecord>('alert-rules');
export const alertRecords = records<AlertRecord>('alerts');

export function alertId(ruleId: string, thingId: string | null): string {
  return `${ruleId}/${thingId ?? ''}`;
}

export function isFiring(alert: AlertRecord | undefined): boolean {
  return alert?.episode?.resolvedAt === null;
}
