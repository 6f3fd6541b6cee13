import { once } from 'node:events';
import { createServer, type Server, type Socket } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { messageOf, SetupError } from '../../base/errors.ts';

export const LOGIN_TIMEOUT_MS = 10_000;
export const MAX_CONNECTIONS = 100_000;

export interface Endpoint {
  readonly host: string;
  readonly port: number;
  readonly tls?: { readonly cert: string; readonly key: string } | undefined;
}

export async function listen(
  { host, port, tls }: Endpoint,
  accept: (socket: Socket) => void,
): Promise<Server> {
  const options = { noDelay: true, keepAlive: true, keepAliveInitialDelay: 60_000 };
  const server = tls
    ? createTlsServer(
        { ...options, cert: tls.cert, key: tls.key, handshakeTimeout: LOGIN_TIMEOUT_MS },
        accept,
      )
    : createServer({ ...options, pauseOnConnect: true }, accept);
  server.maxConnections = MAX_CONNECTIONS;
  // A failed handshake or accept concerns one client only. Node leaves the socket of a slow handshake open.
  server.on('tlsClientError', (_error, socket: Socket) => socket.destroy()).on('error', () => {});
  try {
    await once(server.listen({ host, port, backlog: 4096 }), 'listening');
    return server;
  } catch (error) {
    const taken = error instanceof Error && 'code' in error && error.code === 'EADDRINUSE';
    throw new SetupError(
      taken
        ? `MQTT port ${port} on ${host} is already in use. Choose another with TWINSEAL_MQTT_PORT, ` +
            'or use the broker that runs there with TWINSEAL_BROKER_URL.'
        : `The MQTT broker cannot listen on ${host}:${port}: ${messageOf(error)}`,
    );
  }
}
