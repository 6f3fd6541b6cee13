import type { ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, SetupError } from '../errors.ts';
import type { Part } from '../lifecycle.ts';
import { localUrl } from '../settings/local-url.ts';
import type { Settings } from '../settings/settings.ts';
import type { App } from './app.ts';

const GRACE_MS = 5000;

/** A response that has begun and not ended is a stream, and would never finish by itself. */
function isOwed(response: ServerResponse | undefined): boolean {
  // One without a socket waits behind another.
  return response !== undefined && (!response.headersSent || response.writableEnded || !response.socket);
}

/** The HTTP port. On stopping it answers the requests in hand, then cuts the streams. */
export class Listener implements Part {
  readonly #app: App;
  readonly #settings: Settings;
  /** Each with its latest open response. A set of responses would churn, and carry them into the old heap. */
  readonly #sockets = new Map<Socket, ServerResponse | undefined>();
  #port = 0;

  constructor(app: App, settings: Settings) {
    this.#app = app;
    this.#settings = settings;
    const sockets = this.#sockets;
    const watch = (socket: Socket): void => {
      sockets.set(
        socket.once('close', () => sockets.delete(socket)),
        undefined,
      );
    };
    app.server.on('connection', watch).on('secureConnection', watch);
    function forget(this: ServerResponse): void {
      if (sockets.get(this.req.socket) === this) sockets.set(this.req.socket, undefined);
    }
    app.server.on('request', ({ socket }, response) => {
      if (sockets.has(socket)) sockets.set(socket, response.on('close', forget));
    });
  }

  get url(): string {
    return localUrl({ ...this.#settings, httpPort: this.#port });
  }

  async start(): Promise<void> {
    const { httpHost: host, httpPort: port } = this.#settings;
    await this.#app.ready();
    try {
      await this.#app.listen({
        host,
        port,
        listenTextResolver: (url) => `Listening on ${url.replace('http://', '')}`,
      });
    } catch (error) {
      const cause = messageOf(error);
      throw new SetupError(
        cause.includes('EADDRINUSE')
          ? `The HTTP port ${port} is already in use. Stop the other program, or choose another with --http-port (TWINSEAL_HTTP_PORT).`
          : `Cannot serve HTTP on ${host} port ${port} (${cause}). Check --http-host and --http-port.`,
      );
    }
    this.#port = (this.#app.server.address() as AddressInfo).port;
  }

  async stop(): Promise<void> {
    const closed = this.#app.close();
    const deadline = performance.now() + GRACE_MS;
    do await sleep(10);
    while ([...this.#sockets.values()].some(isOwed) && performance.now() < deadline);
    this.#app.server.close();
    for (const socket of this.#sockets.keys()) socket.destroy();
    await closed;
  }
}
