import { admitBacklog, BACKLOG, decodePatch, readBacklog, withBoot } from '../../src/index.ts';

/** Storage that outlives a device's boots. */
export class ModelLog {
  writes = 0;
  #stored;

  load() {
    return this.#stored;
  }

  erase() {
    this.#stored = undefined;
  }

  append(entries) {
    this.writes++;
    this.#stored.entries.push(...entries);
    return true;
  }

  replace(log) {
    this.writes++;
    this.#stored = { head: { ...log.head }, entries: [...log.entries] };
    return true;
  }
}

/** The server's side of the backlog, on the model's disk. */
export function backlogExtension(server, write, world) {
  return {
    ...BACKLOG,
    uplinks: [BACKLOG.uplink],
    opened({ device, boot }) {
      const record = server.data.get(device.handle);
      const { lastSeen = null } = record;
      // As in the server, a boot and its first sign of life are one write.
      const note = () => {
        record.log = withBoot(record.log, boot, { ledger: record.ledger, lastSeen });
        record.lastSeen = server.now;
      };
      write('boot', note).catch(() => {});
    },
    receive(peer, uplink) {
      const message = readBacklog(uplink);
      const { handle } = peer.device;
      const facts = { driftPpm: peer.profile.drift, registeredAt: 0, handles: [handle] };
      const context = { ...facts, boot: peer.boot, sealedAt: peer.unixTime(uplink.now) };
      const store = () => {
        const record = server.data.get(handle);
        const { ledger, lost, readings } = admitBacklog(record.log, message, {
          ...context,
          live: record.ledger,
        });
        record.log = ledger;
        record.lost += lost;
        for (const { patch, ...time } of readings) {
          const reading = { ...time, ...decodePatch(patch) };
          record.history.push(reading);
          world.committed(handle, reading);
        }
        return ledger.next;
      };
      write('backlog', store).then(
        (next) => peer.send({ number: BACKLOG.ack, name: 'backlog-ack', items: [next] }),
        () => {},
      );
    },
  };
}
