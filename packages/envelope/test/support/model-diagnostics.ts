import { DIAGNOSTICS, readLogLines, readRestart } from '../../src/index.ts';

function tellSwitch(peer, { logSwitch }) {
  if (peer && logSwitch) peer.ask({ number: DIAGNOSTICS.logSwitch, name: 'log-switch', items: logSwitch });
}

/** The server's side of restart reports and device logs, as in its feature of that name. */
export function diagnosticsExtension(server, write) {
  return {
    ...DIAGNOSTICS,
    uplinks: [DIAGNOSTICS.restart, DIAGNOSTICS.lines],
    opened: (peer) => tellSwitch(peer, server.data.get(peer.device.handle)),
    receive(peer, message) {
      const record = () => server.data.get(peer.device.handle);
      if (message.number === DIAGNOSTICS.lines) {
        const { switchId, lines } = readLogLines(message);
        if (switchId === record().logSwitch?.[0]) peer.answered(DIAGNOSTICS.logSwitch);
        else tellSwitch(peer, record());
        server.lines.push(...lines.map(({ text }) => text));
        return;
      }
      const { version } = readRestart(message);
      const store = () => {
        record().restarts[peer.boot] ??= version;
        server.restartsStored.add(version);
      };
      write('restart', store).then(
        () => peer.send({ number: DIAGNOSTICS.restartAck, name: 'restart-ack', items: [] }),
        () => {},
      );
    },
  };
}

export function switchLogOn({ server, time }, handle, duration) {
  const record = server.data.get(handle);
  record.logSwitch = [time.now + 1, duration];
  tellSwitch(server.end?.peer(handle, DIAGNOSTICS.deviceAbility), record);
}
