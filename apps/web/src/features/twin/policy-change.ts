import { send } from '../../lib/api.ts';
import { jsonProblem } from '../../lib/json-text.ts';
import { risksOf } from '../../ui/PolicyRisks.tsx';
import type { Edit } from './save.ts';

/** Whom the edit would lock out, if it points the thing to another policy. */
export async function policyRisks(thingId: string, { base, edited }: Edit): Promise<string[]> {
  const policyId: unknown = jsonProblem(edited) ? undefined : JSON.parse(edited)?.policyId;
  if (typeof policyId !== 'string' || policyId === JSON.parse(base).policyId) return [];
  return risksOf(
    await send('GET', '/api/fleet/things/{thingId}/policy-check', { path: { thingId }, query: { policyId } }),
  );
}
