import { setMaxListeners } from 'node:events';
import type { Socket } from 'node:net';
import type { FastifyRequest } from 'fastify';
import type { WebSocket } from 'ws';
import { stringifyJson } from '../../../base/json/text.ts';
import {
  type Connection,
  type Connections,
  type EndReason,
  MAX_BACKLOG_BYTES,
} from '../../../core/streams/connections.ts';

export const MAX_FRAME_BYTES = 512 * 1024;
/** Past either limit the server stops reading for a moment, so a hasty client is slowed and loses nothing. */
export const MAX_FRAMES_PER_SECOND = 5_000;
export const MAX_COMMANDS_IN_HAND = 256;
const PING_EVERY_TICKS = 25;
const UNCORK_AT_BYTES = 256 * 1024;
const GOODBYE_MS = 1_000;

const GOODBYES: Record<EndReason, [code: number, text: string]> = {
  'access-ended': [1008, 'Your login or your access has ended.'],
  shutdown: [1001, 'The server is stopping.'],
};

/** The far end of one WebSocket, with flow control both ways. */
export class Peer implements Connection {
  outlastsAccess = false;
  readonly #connections: Connections;
  readonly #webSocket: WebSocket;
  readonly #socket: Socket;
  readonly #gone = new AbortController();
  #framesThisTick = 0;
  #commandsInHand = 0;
  #silentTicks = 0;
  #ticks = 0;
  #resting: NodeJS.Timeout | undefined;

  constructor(connections: Connections, webSocket: WebSocket, request: FastifyRequest) {
    this.#connections = connections;
    this.#webSocket = webSocket;
    this.#socket = request.socket;
    setMaxListeners(0, this.gone, this.#socket);
    const forget = connections.add(request, this);
    webSocket.once('close', () => {
      this.#gone.abort();
      forget();
    });
    webSocket.on('pong', () => {
      this.#silentTicks = 0;
    });
  }

  /** Aborts when the connection closes, or begins to. */
  get gone(): AbortSignal {
    return this.#gone.signal;
  }

  get backlog(): number {
    return this.#webSocket.bufferedAmount;
  }

  onFrame(listener: (text: string) => void): void {
    this.#webSocket.on('message', (data) => {
      if (this.gone.aborted) return;
      this.#silentTicks = 0;
      this.#framesThisTick++;
      listener(data.toString());
      this.#pace();
    });
  }

  /** Reads no more from the client for this long. */
  rest(ms: number): void {
    if (ms === 0) return;
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => {
      this.#resting = undefined;
      this.#pace();
    }, ms).unref();
  }

  /** Counts a command as in hand until it settles. */
  async hold<Result>(work: Promise<Result>): Promise<Result> {
    this.#commandsInHand++;
    try {
      return await work;
    } finally {
      this.#commandsInHand--;
      this.#pace();
    }
  }

  /** Frames sent in one turn of the event loop leave in one write. */
  send(frame: string | object): void {
    if (this.gone.aborted) return;
    if (this.backlog > MAX_BACKLOG_BYTES) {
      this.#connections.cutOff(this);
      return;
    }
    if (this.#socket.writableCorked === 0) {
      this.#socket.cork();
      setImmediate(() => this.#socket.uncork());
    }
    this.#webSocket.send(typeof frame === 'string' ? frame : stringifyJson(frame));
    if (this.backlog > UNCORK_AT_BYTES) this.#socket.uncork();
  }

  /** Resolves when there is room to send more, for senders that can wait. */
  drained(): Promise<void> {
    return new Promise((resolve) => {
      const done = (): void => {
        this.#socket.off('drain', done).off('close', done);
        setImmediate(resolve);
      };
      if (this.gone.aborted || !this.#socket.writableNeedDrain) done();
      else this.#socket.on('drain', done).on('close', done);
    });
  }

  /** Pings keep a proxy from closing an idle connection, and find clients that have vanished. */
  tick(): void {
    this.#framesThisTick = 0;
    this.#pace();
    if (++this.#silentTicks > 4 * PING_EVERY_TICKS) this.destroy();
    else if (++this.#ticks % PING_EVERY_TICKS === 0) this.#webSocket.ping();
  }

  end(reason: EndReason): void {
    this.close(...GOODBYES[reason]);
  }

  close(code: number, text?: string): void {
    this.#gone.abort();
    this.#webSocket.close(code, text);
    setTimeout(() => this.destroy(), GOODBYE_MS).unref();
  }

  destroy(): void {
    this.#gone.abort();
    this.#webSocket.terminate();
  }

  #pace(): void {
    const isBusy =
      this.#framesThisTick >= MAX_FRAMES_PER_SECOND || this.#commandsInHand >= MAX_COMMANDS_IN_HAND;
    if (isBusy || this.#resting) this.#webSocket.pause();
    else if (this.#webSocket.isPaused) this.#webSocket.resume();
  }
}
