import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

const PUBLISH = 3;

export type Way = 'up' | 'down';
/** Gets each whole MQTT PUBLISH packet, whose frame is at its end, and the means to pass packets on. */
export type Meddler = (packet: Buffer, pass: (packet: Buffer) => void, way: Way) => void;

/** The length of the MQTT packet that starts `bytes`, once all of it is there. */
function packetLength(bytes: Buffer): number | undefined {
  for (let at = 1, length = 0; at < bytes.length; at++) {
    length += (bytes.readUInt8(at) & 127) << (7 * (at - 1));
    if (bytes.readUInt8(at) < 128) return at + 1 + length <= bytes.length ? at + 1 + length : undefined;
  }
  return undefined;
}

/** Stands between devices and a broker on loopback, and does to their messages what a bad broker could. */
export async function startHostileRelay(brokerUrl: string) {
  const sockets = new Set<Socket>();

  function forward(from: Socket, to: Socket, way: Way): void {
    let unread = Buffer.alloc(0);
    const pass = (packet: Buffer): void => void (to.writable && to.write(packet));
    sockets.add(from.setNoDelay());
    from.on('error', () => undefined).on('close', () => sockets.delete(from) && to.destroy());
    from.on('data', (bytes: Buffer) => {
      relay.bytes[way] += bytes.length;
      unread = Buffer.concat([unread, bytes]);
      for (let length = packetLength(unread); length; length = packetLength(unread)) {
        const packet = unread.subarray(0, length);
        unread = unread.subarray(length);
        if (relay.meddle && packet.readUInt8(0) >> 4 === PUBLISH) relay.meddle(packet, pass, way);
        else pass(packet);
      }
    });
  }

  const server = createServer((device) => {
    const broker = connect(Number(new URL(brokerUrl).port), '127.0.0.1');
    forward(device, broker, 'up');
    forward(broker, device, 'down');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const relay = {
    url: `mqtt://127.0.0.1:${(server.address() as AddressInfo).port}`,
    bytes: { up: 0, down: 0 },
    meddle: undefined as Meddler | undefined,
    close(): void {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
  return relay;
}

export type HostileRelay = Awaited<ReturnType<typeof startHostileRelay>>;

/** Drops, doubles, delays or alters `share` of the packets, the same way for the same seed. */
export function mischief(seed: number, share: number): Meddler {
  let state = seed;
  const random = (): number => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
  return (packet, pass) => {
    const kind = random() < share ? Math.floor(random() * 4) : undefined;
    if (kind === 0) return;
    if (kind === 1) pass(packet);
    if (kind === 2) setTimeout(pass, 30, packet);
    else pass(kind === 3 ? Buffer.from(packet.with(-20, packet.readUInt8(packet.length - 20) ^ 1)) : packet);
  };
}
