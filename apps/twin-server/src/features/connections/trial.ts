import { ApiError, messageOf } from '../../base/errors.ts';
import { own } from '../../base/json/json.ts';
import { compileHeaders, Template } from './placeholders/template.ts';
import { OF_SIGNAL } from './placeholders/values.ts';
import type { Connection } from './schemas.ts';
import { SHARED } from './transports/mqtt.ts';
import type { Outgoing } from './transports/transport.ts';
import { TRANSPORTS } from './transports/transports.ts';

export function connectionFailed(reason: string): ApiError {
  return new ApiError(
    504,
    'connectivity:connection.failed',
    reason,
    'Check the address, the login and the certificates.',
  );
}

/** Connects, logs in and subscribes, and leaves no trace. Throws the reason if that fails. */
export async function tryConnection(connection: Connection): Promise<void> {
  const ending = new AbortController();
  try {
    const options = { role: 'trial', signal: ending.signal, receive: async () => true } as const;
    // A member of a shared subscription would take a share of the real messages.
    const sources = connection.sources.map((source) => ({
      ...source,
      addresses: source.addresses.map((address) => address.replace(SHARED, '')),
    }));
    const session = await TRANSPORTS[connection.connectionType].open({ ...connection, sources }, options);
    const failure = (await session.send(emptyWrites(connection))).find(({ state }) => state === 'failed');
    if (failure) throw new Error(failure.reason);
  } catch (error) {
    throw connectionFailed(`The test failed: ${messageOf(error)}`);
  } finally {
    ending.abort();
  }
}

/** A write of no lines stores nothing, and shows whether a database exists and takes the login. */
function emptyWrites({ id, connectionType, targets, mappingDefinitions }: Connection): Outgoing[] {
  const isLines = (alias: string): boolean =>
    (own(mappingDefinitions, alias)?.mappingEngine ?? alias) === 'LineProtocol';
  if (connectionType !== 'http-push') return [];
  return targets
    .filter(
      ({ address, payloadMapping }) =>
        payloadMapping?.some(isLines) && new Template(address, OF_SIGNAL).isFixed,
    )
    .map(({ address, headerMapping }) => ({
      address: new Template(address, OF_SIGNAL).filledWith(''),
      payload: '',
      headers: compileHeaders(headerMapping, OF_SIGNAL)({ connectionId: id, headers: {} }),
      key: '',
      hasFixedAddress: true,
    }));
}
