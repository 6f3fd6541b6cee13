import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import type { Endpoint } from '../definition/endpoint.ts';

/** What is written to a TLS socket leaves only once the certificate has been checked. */
export function openSocket({ host, port, tls }: Endpoint): Socket {
  const name = isIP(host) ? {} : { servername: host };
  return (tls ? connectTls({ host, port, ...tls, ...name }) : connect({ host, port })).setNoDelay(true);
}
