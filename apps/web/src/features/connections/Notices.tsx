import type { ReactNode } from 'react';
import { useGet } from '../../lib/query.ts';
import { Note } from '../../ui/Note.tsx';

const USUAL_PORTS: Record<string, number> = { tcp: 1883, mqtt: 1883, ssl: 8883, mqtts: 8883 };

function hostAndPort(uri: string): string | undefined {
  const [, scheme = '', host, port] = /^(\w+):\/\/(?:.*@)?(\[.*\]|[^:/]+)(?::(\d+))?/.exec(uri.trim()) ?? [];
  return host && `${host.toLowerCase()}:${port ?? USUAL_PORTS[scheme]}`;
}

interface Props {
  uri: string;
  sends?: boolean;
  receives?: boolean;
}

/** Draws nothing unless `uri` leads to the broker over which the devices send their sealed frames. */
export function DeviceBrokerWarning({ uri, sends, receives }: Props): ReactNode {
  const brokers = useGet('/api/fleet/connections').data?.deviceBrokers;
  if (!brokers?.includes(hostAndPort(uri) ?? '')) return null;
  return (
    <Note tone="warn" title="This is the devices' own broker">
      Devices seal their readings so that this broker need not be trusted.
      {sends && ' This connection gives it the same readings in plaintext.'}
      {receives && ' Whoever can publish there can act through this connection.'} Use another broker, unless
      you trust this one.
    </Note>
  );
}

/** What a connection gives up of the devices' protection. */
export function Notices({ uri, sends, receives }: Props): ReactNode {
  const lacksTls = /^(?:tcp|mqtt|http):/.test(uri.trim());
  return (
    <>
      {sends && (
        <Note tone="calm" title="It sends plaintext">
          The seal ends at this server. Whoever runs the receiver can read and change every value
          {lacksTls && ', and without TLS so can the network on the way'}.
        </Note>
      )}
      {receives && (
        <Note tone="calm" title="Its values are not sealed">
          Nothing proves which device sent them, and history marks them so.
        </Note>
      )}
      <DeviceBrokerWarning uri={uri} sends={sends} receives={receives} />
    </>
  );
}
