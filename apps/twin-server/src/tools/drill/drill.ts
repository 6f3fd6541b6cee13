import { clock } from '../../base/time/clock.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { Needs } from '../../features/feature.ts';
import { type AttackParts, Attacks } from './attacks.ts';
import { Probe } from './probe.ts';
import type { DrillRecord } from './record.ts';
import type { DrillReport } from './schemas.ts';

export type DrillParts = Needs<'enrolment'> & AttackParts;

/** Registers the drill's device, and attacks it through this server's broker. */
export async function runDrill(
  parts: DrillParts,
  principal: Principal,
  { id, thingId, startedAt }: DrillRecord,
  signal: AbortSignal,
): Promise<DrillReport> {
  const registration = { thingId, simulated: true, attributes: { name: 'Security drill' } };
  const [bundle] = await parts.enrolment.register(principal, [registration]);
  if (!bundle) throw new Error('Registration gave no bundle.');
  // The address in bundles may work only from the devices' network.
  const probe = new Probe(bundle, { ackEvery: 1 }, parts.transport.localAccess);
  try {
    const findings = await new Attacks(parts, { principal, bundle, probe, signal }).run();
    const passed = findings.stillWorks && findings.attacks.every(({ refused }) => refused);
    return { id, thingId, startedAt, finishedAt: clock.now(), ...findings, passed };
  } finally {
    await probe.close();
  }
}
