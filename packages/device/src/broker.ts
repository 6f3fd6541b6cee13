import { randomBytes } from 'node:crypto';
import { type Bundle, downTopic, groupTopic, upTopic } from '@twinseal/envelope';
import { connect, type MqttClient } from 'mqtt';

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 8000;
const CONNECT_TIMEOUT_MS = 15_000;
/** TCP, TLS and MQTT's login take up to four round trips, of up to a minute each. */
const LONGEST_CONNECT_TIMEOUT_MS = 300_000;
/** MQTT.js waits half of this for the answer to a ping. */
const KEEP_ALIVE_S = 60;
const SLOW_KEEP_ALIVE_S = 180;
/** MQTT.js gives these errors no code. */
const TIMED_OUT = /^(connack|keepalive) timeout$/i;
/** MQTT 3.1.1's return codes for a login that is wrong or not allowed. */
const LOGIN_REFUSED: unknown[] = [4, 5];

/** A certificate and its private key, as PEM. */
export interface ClientCertificate {
  readonly cert: string;
  readonly key: string;
}

export interface BrokerListener {
  connected(): void;
  disconnected(): void;
  frame(frame: Uint8Array): void;
  groupFrame(groupId: string, frame: Uint8Array): void;
  problem(message: string): void;
}

/** A device's MQTT connection. It reconnects for ever, and drops what is published meanwhile. */
export class BrokerConnection {
  readonly #client: MqttClient;
  readonly #prefix: string;
  readonly #up: string;
  readonly #down: string;
  readonly #listener: BrokerListener;
  /** By refused topic. */
  readonly #retries = new Map<string, NodeJS.Timeout>();
  #groupTopics: string[] = [];
  #failures = 0;

  constructor({ broker, handle }: Bundle, listener: BrokerListener, certificate?: ClientCertificate) {
    const { url, topicPrefix, username, password, ca } = broker;
    const down = downTopic(topicPrefix, handle);
    const where = new URL(url).host;
    this.#prefix = topicPrefix;
    this.#up = upTopic(topicPrefix, handle);
    this.#down = down;
    this.#listener = listener;
    this.#client = connect(url, {
      ...(username === undefined ? {} : { username, password }),
      ca,
      ...certificate,
      clientId: `${handle}-${randomBytes(3).toString('hex')}`,
      protocolVersion: 4,
      queueQoSZero: false,
      resubscribe: false,
      reconnectOnConnackError: true,
      connectTimeout: CONNECT_TIMEOUT_MS,
      keepalive: KEEP_ALIVE_S,
      // MQTT.js would otherwise keep 65,536 buffers for packet ids, which QoS 0 never uses.
      writeCache: false,
    });
    this.#client.on('connect', () => {
      this.#failures = 0;
      for (const topic of [down, ...this.#groupTopics]) this.#subscribe(topic);
    });
    this.#client.prependListener('close', () => {
      this.#client.options.reconnectPeriod = backoff(this.#failures++);
      listener.disconnected();
    });
    this.#client.on('message', (topic, frame) => {
      if (topic === down) listener.frame(frame);
      else listener.groupFrame(topic.slice(-16), frame);
    });
    this.#client.on('error', (error) => {
      if (TIMED_OUT.test(error.message)) this.#waitLonger();
      const code = 'code' in error ? error.code : undefined;
      listener.problem(
        LOGIN_REFUSED.includes(code)
          ? `The broker at ${where} refused the bundle's login. Was the device revoked or re-issued?`
          : `Cannot reach the broker at ${where}: ${error.message || code}`,
      );
    });
  }

  get connected(): boolean {
    return this.#client.connected && !this.#client.disconnecting;
  }

  publish(frame: Uint8Array): void {
    this.#publish(this.#up, frame);
  }

  /** False while there is no connection. */
  publishToGroup(groupId: string, frame: Uint8Array): boolean {
    return this.#publish(groupTopic(this.#prefix, groupId), frame);
  }

  followGroups(groupIds: string[]): void {
    const before = this.#groupTopics;
    this.#groupTopics = groupIds.map((groupId) => groupTopic(this.#prefix, groupId));
    const left = before.filter((topic) => !this.#groupTopics.includes(topic));
    if (left.length > 0 && this.#client.connected) this.#client.unsubscribe(left);
    for (const topic of this.#groupTopics) if (!before.includes(topic)) this.#subscribe(topic);
  }

  async close(): Promise<void> {
    // A polite goodbye flushes what was published, but a stuck broker would keep it waiting.
    const impatience = setTimeout(() => this.#client.stream.destroy(), 1000);
    await this.#client.endAsync(!this.#client.connected);
    clearTimeout(impatience);
  }

  /** The link may be slow, and not down. */
  #waitLonger(): void {
    const { options } = this.#client;
    options.connectTimeout = Math.min(2 * (options.connectTimeout ?? 0), LONGEST_CONNECT_TIMEOUT_MS);
    options.keepalive = SLOW_KEEP_ALIVE_S;
  }

  #publish(topic: string, frame: Uint8Array): boolean {
    if (!this.connected) return false;
    this.#client.publish(topic, Buffer.from(frame.buffer, frame.byteOffset, frame.length));
    return true;
  }

  /** Asks for one topic at a time, and again while the broker refuses it. */
  #subscribe(topic: string, refusals = 0): void {
    const isWanted = topic === this.#down || this.#groupTopics.includes(topic);
    if (!isWanted || !this.connected) return;
    clearTimeout(this.#retries.get(topic));
    this.#retries.delete(topic);
    this.#client.subscribe(topic, (error) => {
      if (!this.connected) return;
      if (!error) return topic === this.#down ? this.#listener.connected() : undefined;
      if (refusals === 0) this.#listener.problem(`The broker refused a subscription to ${topic}.`);
      this.#retries.set(
        topic,
        setTimeout(() => this.#subscribe(topic, refusals + 1), backoff(refusals)).unref(),
      );
    });
  }
}

/** Jitter keeps a fleet from returning all at once. */
function backoff(failures: number): number {
  return Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2);
}
