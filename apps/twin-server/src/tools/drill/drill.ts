import { randomBytes } from 'node:crypto';
import { record as audit } from '../../core/audit/audit.ts';
import { deviceRecords } from '../../core/devices/record.ts';
import { forgetEvents } from '../../core/events/record.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { Needs } from '../../features/feature.ts';
import { type AttackParts, Attacks } from './attacks.ts';
import { Probe } from './probe.ts';
import type { DrillReport } from './schemas.ts';

export type DrillParts = Needs<'data' | 'vault' | 'events' | 'enrolment' | 'deletion'> & AttackParts;

/** Registers a throwaway device, attacks it through this server's broker, and removes every trace but the audit. */
export async function runDrill(
  parts: DrillParts,
  principal: Principal,
  signal: AbortSignal,
): Promise<DrillReport> {
  const startedAt = Date.now();
  const thingId = `drill:${randomBytes(6).toString('hex')}`;
  const registration = { thingId, simulated: true, attributes: { name: 'Security drill' } };
  const [bundle] = await parts.enrolment.register(principal, [registration]);
  if (!bundle) throw new Error('Registration gave no bundle.');
  // The address in bundles may work only from the devices' network.
  const probe = new Probe(bundle, { ackEvery: 1 }, parts.transport.localAccess);
  try {
    const findings = await new Attacks(parts, { principal, bundle, probe, signal }).run();
    const passed = findings.stillWorks && findings.attacks.every(({ refused }) => refused);
    await parts.data.transact((transaction) =>
      audit(transaction, { actor: principal.subject, action: 'drill.run', thingId, detail: { passed } }),
    );
    return { thingId, startedAt, finishedAt: Date.now(), ...findings, passed };
  } finally {
    await probe.close();
    await removeDevice(parts, principal, thingId);
  }
}

async function removeDevice(
  { data, vault, events, deletion }: DrillParts,
  { subject }: Principal,
  thingId: string,
): Promise<void> {
  await vault.transact((transaction) => transaction.write(deviceRecords, thingId, null));
  await events.flush();
  await deletion.remove(thingId, subject);
  await data.transact((transaction) => forgetEvents(transaction, thingId));
}
