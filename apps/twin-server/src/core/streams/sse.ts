import type { ServerResponse } from 'node:http';
import type { FastifyBaseLogger, FastifyReply, FastifyRequest } from 'fastify';
import { stringifyJson } from '../../base/json/text.ts';
import { type Connection, type Connections, MAX_BACKLOG_BYTES } from './connections.ts';
import { asRefusal } from './refusal.ts';

/** Ditto's heartbeat: an event with no data. */
const EMPTY_EVENT = 'data:\n\n';
const WRITE_AT_LENGTH = 256 * 1024;
const FRAMES_PER_TURN = 200;
const LINE_BREAK = /\r\n?|\n/g;

/** Frames one line of data, such as JSON. Build a frame once and send it to every reader. */
export function jsonFrame(json: string): string {
  return `data:${json}\n\n`;
}

/** Frames any text. A line break in it cannot start a field of its own. */
export function textFrame(text: string, fields: { event?: string; id?: string } = {}): string {
  // A reader drops one space after the colon.
  const field = (name: string, value: string): string => `${name}:${value[0] === ' ' ? ' ' : ''}${value}\n`;
  const data = text.split(LINE_BREAK).map((line) => field('data', line));
  const others = Object.entries(fields).map(([name, value]) => field(name, value.replace(LINE_BREAK, ' ')));
  return `${data.join('')}${others.join('')}\n`;
}

export function wantsEventStream(request: FastifyRequest): boolean {
  return request.method === 'GET' && request.headers.accept?.includes('text/event-stream') === true;
}

/**
 * One reader of server-sent events. Frames sent in one turn of the event loop leave in one write.
 * The stream ends with the reader's login and with the server, and is cut off if it falls behind.
 */
export class EventStream implements Connection {
  thingIds: readonly string[] = [];
  readonly #connections: Connections;
  readonly #response: ServerResponse;
  readonly #log: FastifyBaseLogger;
  readonly #heartbeat: string;
  readonly #cleanUps: (() => void)[] = [];
  #pending = '';
  #idle = true;
  #closed = false;

  /** Takes over the reply. `heartbeat` is the frame for each idle second. */
  constructor(connections: Connections, reply: FastifyReply, heartbeat = EMPTY_EVENT) {
    connections.checkRoom(reply.request);
    this.#connections = connections;
    this.#response = reply.raw;
    this.#log = reply.log;
    this.#heartbeat = heartbeat;
    reply.hijack();
    for (const [name, value] of Object.entries(reply.getHeaders())) {
      if (value !== undefined) this.#response.setHeader(name, value);
    }
    this.#response.writeHead(200, {
      'content-type': 'text/event-stream',
      'cache-control': 'no-cache, no-transform',
      // Without this, nginx holds events back until its buffer is full.
      'x-accel-buffering': 'no',
    });
    this.#response.flushHeaders();
    const forget = connections.add(reply.request, this);
    const closed = (): void => {
      this.#close();
      forget();
    };
    if (reply.request.socket.destroyed) closed();
    else this.#response.once('close', closed);
  }

  get closed(): boolean {
    return this.#closed;
  }

  get backlog(): number {
    return this.#response.writableLength;
  }

  send(frame: string): void {
    if (this.#closed || frame === '') return;
    if (this.#pending === '') setImmediate(() => this.#flush());
    this.#pending += frame;
    if (this.#pending.length >= WRITE_AT_LENGTH) this.#flush();
  }

  /** Sends frames as fast as the reader takes them, and then ends the stream. */
  async play(frames: Iterable<string> | AsyncIterable<string>): Promise<void> {
    try {
      let count = 0;
      for await (const frame of frames) {
        this.send(frame);
        if (++count % FRAMES_PER_TURN === 0 || this.#response.writableNeedDrain) await this.#drained();
        if (this.#closed) return;
      }
      this.end();
    } catch (error) {
      this.fail(error);
    }
  }

  /** Ends with an event named `error`. */
  fail(error: unknown): void {
    this.send(textFrame(stringifyJson(asRefusal(error, this.#log)), { event: 'error' }));
    this.end();
  }

  onClose(cleanUp: () => void): void {
    if (this.#closed) cleanUp();
    else this.#cleanUps.push(cleanUp);
  }

  tick(): void {
    if (this.#idle) this.send(this.#heartbeat);
    this.#idle = true;
  }

  /** With a reason the connection goes too, at once if the reader is not keeping up. */
  end(reason?: string): void {
    const { socket } = this.#response;
    this.#flush();
    this.#close();
    this.#response.end();
    if (reason === undefined) return;
    socket?.destroySoon();
    setTimeout(() => socket?.destroy(), 1_000).unref();
  }

  destroy(): void {
    this.#close();
    this.#response.destroy();
  }

  async #drained(): Promise<void> {
    this.#flush();
    await new Promise<void>((resolve) => {
      const response = this.#response;
      const done = (): void => {
        response.off('drain', done).off('close', done);
        resolve();
      };
      if (this.#closed || !response.writableNeedDrain) setImmediate(resolve);
      else response.on('drain', done).on('close', done);
    });
  }

  #flush(): void {
    if (this.#pending === '') return;
    if (this.backlog > MAX_BACKLOG_BYTES) {
      this.#connections.cutOff(this);
      return;
    }
    this.#response.write(this.#pending);
    this.#idle = this.#pending === this.#heartbeat;
    this.#pending = '';
  }

  #close(): void {
    this.#closed = true;
    this.#pending = '';
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
  }
}
