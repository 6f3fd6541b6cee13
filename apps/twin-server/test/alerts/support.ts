import { expect, onTestFinished } from 'vitest';
import { applyReading } from '../../src/core/twins/readings.ts';
import { things } from '../../src/core/twins/record.ts';
import { useFleet } from '../fleet/support.ts';
import { startReceiver } from '../outbound/receivers.ts';

export const MINUTE = 60_000;
export const warm = {
  type: 'threshold',
  feature: 'freezer',
  property: 'temp',
  direction: 'above',
  limit: -10,
};

/** A fleet of freezers. */
export function useFreezers(settings?: Parameters<typeof useFleet>[0]) {
  const fleet = useFleet(settings);
  let sequence = 0;
  /** Webhooks whose receivers ended with their tests. A message to one may wait for ever. */
  const abandoned = new Set<string>();
  const steps = {
    async addRule(rule: object, api = fleet.admin) {
      const answer = await api.post('/api/fleet/alert-rules', { name: 'Warm', condition: warm, ...rule });
      if (answer.status !== 201) throw new Error(answer.text);
      return answer.body;
    },
    async addWebhook() {
      const receiver = await startReceiver();
      const { id } = (await fleet.admin.post('/api/fleet/webhooks', { name: 'Ops', url: receiver.url })).body;
      onTestFinished(() => void abandoned.add(id));
      return Object.assign(receiver, { id, types: () => receiver.bodies().map(({ type }) => type) });
    },
    /** Commits a reading that the twin takes, as the link does. */
    measure(thingId: string, temp: number, takenAt = Date.now()) {
      const [patch, hasFaults] = [{ freezer: { temp } }, Number.isNaN(temp)];
      const reading = { boot: '00000000000000bb', sequence, floor: sequence++, patch, takenAt, hasFaults };
      return fleet.server.parts.data.transact((transaction) => applyReading(transaction, thingId, reading));
    },
    /** Commits a reading from the device's log. */
    handIn(thingId: string, temp: number | null, takenAt: number) {
      return fleet.server.parts.data.transact((transaction) => {
        transaction.write(things, thingId, {
          op: 'logged',
          at: transaction.now,
          takenAt,
          late: { freezer: { temp } },
        });
      });
    },
    history: (thingId: string, api?: typeof fleet.admin) => async () =>
      (await fleet.read(`alerts?history=true&thingId=${thingId}`, api)).items,
    /** Resolves once the engine has judged all that was committed before, and its messages have gone out. */
    async settle() {
      const thingId = `marker:${sequence++}`;
      await fleet.admin.put(`/api/2/things/${thingId}`, {});
      const { id } = await steps.addRule({ thingId, condition: { ...warm, feature: 'marker' } });
      await fleet.admin.put(`/api/2/things/${thingId}/features/marker`, { properties: { temp: 0 } });
      await expect.poll(steps.history(thingId)).toHaveLength(1);
      await fleet.admin.delete(`/api/fleet/alert-rules/${id}`);
      await expect.poll(steps.history(thingId)).toMatchObject([{ state: 'resolved' }]);
      await expect
        .poll(async () =>
          (await fleet.read('channels')).items.filter(({ id, waiting }) => waiting && !abandoned.has(id)),
        )
        .toEqual([]);
    },
  };
  return Object.assign(fleet, steps);
}
