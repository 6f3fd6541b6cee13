import type { Json } from '../../../base/json/json.ts';
import type { Attachment, Engine } from '../mappers/mapper.ts';
import type { Incoming } from '../transports/transport.ts';
import { BIRTHS, Bridge } from './bridge.ts';
import { admitOnce, frameOf, readOrder, refused } from './commands.ts';
import { ONLINE } from './discovery.ts';
import { exposed } from './exposed.ts';
import { type Setup, setupOf } from './setup.ts';

/** Home Assistant's MQTT discovery. Its target shows devices there, and its source takes their controls. */
export const homeAssistant: Engine = (options) => {
  let running: { attachment: Attachment; setup: Setup; bridge: Bridge } | undefined;
  return {
    check: (connection) => void setupOf(connection, options),
    attach(attachment) {
      const setup = setupOf(attachment.connection, options);
      running = { attachment, setup, bridge: new Bridge(attachment, setup) };
      return running.bridge.run();
    },
    inbound: (message) => (running ? receive(running.attachment, running.setup, message) : []),
    leave: async (isDeleted) => running?.bridge.leave(isDeleted),
  };
};

async function receive(
  { services }: Attachment,
  setup: Setup,
  { address, payload }: Incoming,
): Promise<Json[]> {
  if (address === setup.topics.birth && payload.toString() === ONLINE)
    services.cluster.publish(BIRTHS, setup.connectionId);
  const commanded = setup.topics.commanded(address);
  if (commanded === undefined || payload.length === 0) return [];
  const order = readOrder(payload);
  return services.data.transact((transaction) => {
    const { thingId, key } = commanded;
    const { visible, entities } = exposed(transaction, setup, thingId) ?? {};
    const entity = entities?.find((each) => each.key === key);
    if (!visible || !entity?.control) throw refused('This connection offers no such control.');
    const frame = frameOf(thingId, entity, entity.control, order);
    admitOnce(transaction, visible.twin, address, order);
    return [frame];
  });
}
