import type { BacklogAdmission, BacklogMessage } from '@twinseal/envelope';
import type { Incident } from '../../core/twins/record.ts';
import type { Delivery } from './record.ts';

/** What a message from the log tells of the time before its first new reading. */
export function incidentsOf(
  known: Delivery | undefined,
  { batch }: BacklogMessage,
  { lost, readings: [first] }: BacklogAdmission,
  sealedAt: number,
): Incident[] {
  const incidents: Incident[] = [];
  const signsOfLife = [known?.latest?.takenAt, ...(known?.boots ?? []).map(({ heardUntil }) => heardUntil)];
  const lastSignBefore = (time: number): number =>
    signsOfLife
      .filter((sign): sign is number => sign !== undefined && sign <= time)
      .sort((a, b) => b - a)[0] ?? time;
  if (lost > 0) {
    // With no reading to follow the loss, the log was erased while the device was away.
    const [from, to] = first ? [first.takenAt, first.takenAt] : [lastSignBefore(sealedAt), sealedAt];
    incidents.push({ cause: 'lost', from, to, readings: lost });
  }
  if (first && batch?.origin.run !== known?.latest?.run) {
    const startedAt = Math.max(0, first.takenAt - first.uptime);
    // A run that reached the server before this reading was accounted for at that time.
    if (batch?.origin.anchor === null)
      incidents.push({ cause: 'power-off', from: lastSignBefore(startedAt), to: startedAt });
  }
  return incidents;
}
