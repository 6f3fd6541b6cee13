import type { Settings } from './settings.ts';

/** Where a program on this computer reaches a server that has these settings. */
export function localUrl({ httpHost, httpPort, tls }: Settings): string {
  const host = httpHost === '0.0.0.0' || httpHost === '::' ? '127.0.0.1' : httpHost;
  return `${tls ? 'https' : 'http'}://${host.includes(':') ? `[${host}]` : host}:${httpPort}`;
}
