import { once } from 'node:events';
import { Agent, type IncomingMessage, type OutgoingHttpHeaders, request as plainRequest } from 'node:http';
import { Agent as TlsAgent, request as tlsRequest } from 'node:https';
import { partitionOfKey } from '../../../storage/contract/partitions.ts';
import { type Endpoint, endpointOf } from '../definition/endpoint.ts';
import type { Connection } from '../schemas.ts';
import { AccessTokens } from './oauth.ts';
import { openSocket } from './socket.ts';
import {
  CONNECT_TIMEOUT_MS,
  type Outgoing,
  percentEncoded,
  type Receipt,
  reasonOf,
  SEND_TIMEOUT_MS,
  type Session,
  type SessionOptions,
} from './transport.ts';

const MAX_ANSWER_BYTES = 256 * 1024;
const MAX_JOINED_LENGTH = 512 * 1024;
/** "Later", or a fault in the login, which would otherwise discard everything until it is mended. */
const PASSING = new Set([401, 407, 408, 425, 429]);
/** With a redirect, these may be about one address, or about the whole server while it is being changed. */
const UNCLEAR = new Set([403, 404, 405, 500]);
/** These may be about one line among many. */
const ABOUT_CONTENT = new Set([400, 413, 422]);
/** A mapping cannot set these, since they say where a request ends or goes. */
const OWN_HEADERS = /^(?:content-length|transfer-encoding|connection|host|upgrade|expect)$/i;
const NOT_SENT: Receipt = { state: 'failed', reason: 'An earlier request failed.' };

/** A message, and its place in the batch. */
type Entry = readonly [index: number, message: Outgoing];

/** Requests to one HTTP server. It follows no redirect. */
export class HttpSession implements Session {
  readonly ended: Promise<string>;
  readonly #endpoint: Endpoint;
  readonly #agent: Agent;
  readonly #tokens: AccessTokens | undefined;
  readonly #lanes: number;
  readonly #withoutBody: string[];
  #end: (reason: string) => void = () => {};
  #failure: Receipt | undefined;

  private constructor(connection: Connection, signal: AbortSignal) {
    const { specificConfig = {}, credentials } = connection;
    this.#endpoint = endpointOf(connection);
    const { tls } = this.#endpoint;
    this.#agent = new (tls ? TlsAgent : Agent)({ ...tls, keepAlive: true, timeout: 4000 });
    this.#tokens =
      credentials?.type === 'oauth-client-credentials' ? new AccessTokens(credentials) : undefined;
    this.#lanes = Number(specificConfig.parallelism ?? 1);
    this.#withoutBody = (specificConfig.omitRequestBody ?? 'GET,DELETE')
      .split(',')
      .map((name) => name.trim());
    this.ended = new Promise((resolve) => {
      this.#end = resolve;
    });
    const stop = (): unknown => this.#close('It was closed.');
    signal.addEventListener('abort', stop);
    void this.ended.then(() => signal.removeEventListener('abort', stop));
  }

  /** Open means that the server takes a connection, and that a token can be had if one is needed. */
  static async open(connection: Connection, { signal }: SessionOptions): Promise<Session> {
    const session = new HttpSession(connection, signal);
    const socket = openSocket(session.#endpoint);
    socket.setTimeout(CONNECT_TIMEOUT_MS, () => socket.destroy(new Error('The server did not answer.')));
    try {
      await once(socket, session.#endpoint.tls ? 'secureConnect' : 'connect', { signal });
      socket.destroy();
      await session.#tokens?.current();
      signal.throwIfAborted();
      return session;
    } catch (error) {
      socket.destroy();
      throw new Error(session.#close(reasonOf(error)).reason);
    }
  }

  /** Each thing keeps to one lane, in which a request waits for the one before. */
  async send(messages: readonly Outgoing[]): Promise<Receipt[]> {
    const lanes = Array.from({ length: this.#lanes }, (): Entry[] => []);
    for (const entry of messages.entries()) lanes[partitionOfKey(entry[1].key) % lanes.length]?.push(entry);
    const receipts = messages.map(() => NOT_SENT);
    await Promise.all(lanes.map((lane) => this.#sendLane(lane, receipts)));
    return receipts;
  }

  async #sendLane(lane: Entry[], receipts: Receipt[]): Promise<void> {
    const requests = joined(lane).reverse();
    const held = new Set<string>();
    for (let all = requests.pop(); all; all = requests.pop()) {
      const entries = all.filter(([, { key }]) => !held.has(key));
      const message = entries[0]?.[1];
      if (message === undefined) continue;
      const payload =
        entries.length > 1 ? entries.map(([, each]) => each.payload).join('\n') : message.payload;
      const receipt = await this.#request(message, payload).catch((error) => this.#close(reasonOf(error)));
      if (entries.length > 1 && ABOUT_CONTENT.has(receipt.answer?.status ?? 0)) {
        // Halving finds the message at fault.
        const half = Math.ceil(entries.length / 2);
        requests.push(entries.slice(half), entries.slice(0, half));
        continue;
      }
      for (const [index] of entries) receipts[index] = receipt;
      if (receipt.state !== 'failed') continue;
      if (!receipt.isTurnedDown || message.hasFixedAddress) return;
      for (const [, { key }] of entries) held.add(key);
    }
  }

  async #request(message: Outgoing, payload: Outgoing['payload']): Promise<Receipt> {
    const headers = await this.#headersFor(message);
    if (this.#failure) return this.#failure;
    const { host, port, path: base, tls } = this.#endpoint;
    const [method = '', rest = ''] = message.address.split(/:\/?(.*)/s);
    const path = `${base}/${rest}`.replace(/[^!-~]+|#/g, percentEncoded);
    const body = this.#withoutBody.includes(method) ? undefined : payload;
    if (body === undefined) delete headers['content-type'];
    else headers['content-length'] = Buffer.byteLength(body);
    const request = (tls ? tlsRequest : plainRequest)({
      host,
      port,
      method,
      path,
      headers,
      agent: this.#agent,
    });
    const timer = setTimeout(() => request.destroy(new Error('The server did not answer.')), SEND_TIMEOUT_MS);
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) =>
        request.on('response', resolve).on('error', reject).end(body),
      );
      const status = response.statusCode ?? 0;
      if (status === 401) this.#tokens?.discard();
      const answer = { status, contentType: response.headers['content-type'], body: await startOf(response) };
      return { ...verdictOn(status), reason: `Status ${status}`, answer };
    } finally {
      clearTimeout(timer);
    }
  }

  async #headersFor(message: Outgoing): Promise<OutgoingHttpHeaders> {
    const { login } = this.#endpoint;
    const headers: OutgoingHttpHeaders = { 'user-agent': 'Twinseal' };
    if (login)
      headers.authorization = `Basic ${Buffer.from(`${login.username}:${login.password}`).toString('base64')}`;
    if (this.#tokens) headers.authorization = `Bearer ${await this.#tokens.current()}`;
    for (const [name, value] of Object.entries(message.headers)) {
      if (!OWN_HEADERS.test(name)) headers[name.toLowerCase()] = value.replace(/[^ -~]+/g, percentEncoded);
    }
    return headers;
  }

  #close(reason: string): Receipt {
    this.#failure ??= { state: 'failed', reason };
    this.#agent.destroy();
    this.#end(reason);
    return this.#failure;
  }
}

/** The requests that a lane's messages make. Lines for one address share one. */
function joined(lane: Entry[]): Entry[][] {
  const requests: Entry[][] = [];
  let length = 0;
  for (const entry of lane) {
    const last = requests.at(-1);
    if (last?.[0] && length < MAX_JOINED_LENGTH && canJoin(last[0][1], entry[1])) last.push(entry);
    else {
      requests.push([entry]);
      length = 0;
    }
    length += entry[1].payload.length;
  }
  return requests;
}

function canJoin(first: Outgoing, next: Outgoing): boolean {
  if (!first.isLines || !next.isLines || first.address !== next.address) return false;
  return JSON.stringify(first.headers) === JSON.stringify(next.headers);
}

function verdictOn(status: number): Receipt {
  if (status < 300) return { state: 'sent' };
  if (status < 400 || UNCLEAR.has(status)) return { state: 'failed', isTurnedDown: true };
  return { state: status >= 500 || PASSING.has(status) ? 'failed' : 'refused' };
}

async function startOf(response: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of response) {
      chunks.push(chunk);
      length += chunk.length;
      if (length > MAX_ANSWER_BYTES) break;
    }
  } catch {
    // The status has come, and decides without the body.
  }
  return Buffer.concat(chunks);
}
