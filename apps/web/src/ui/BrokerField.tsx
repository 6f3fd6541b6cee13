import { TextInput } from '@mantine/core';
import { type ReactNode, useId } from 'react';
import { useGet } from '../lib/query.ts';
import { Loaded } from './Loaded.tsx';

/** The field `brokerUrl`, which suggests the addresses of the server's computer. */
export function BrokerField({ current }: { current?: string }): ReactNode {
  const list = useId();
  return (
    <Loaded query={useGet('/api/fleet/broker-address')}>
      {({ url, alternatives, loopback }) => (
        <>
          <TextInput
            name="brokerUrl"
            label="Broker address"
            description={
              loopback
                ? 'The broker listens on this computer only, so a board cannot reach it. Start the server with --mqtt-host 0.0.0.0 to open it to your network.'
                : 'Where the device finds the broker. Change it if the board is on another network.'
            }
            defaultValue={current ?? url}
            list={list}
            spellCheck={false}
            required
          />
          <datalist id={list}>
            {[...new Set([url, ...alternatives])].map((address) => (
              <option key={address} value={address} />
            ))}
          </datalist>
        </>
      )}
    </Loaded>
  );
}
