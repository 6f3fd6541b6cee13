export interface Subscriber {
  deliver(topic: string, payload: Uint8Array, qos: number): void;
}

/** Who listens to which topic. No login may read a filter with a wildcard, so a topic is matched whole. */
export class Subscriptions {
  /** Each subscriber with the highest QoS that it takes. */
  readonly #byTopic = new Map<string, Map<Subscriber, number>>();
  readonly #topicsOf = new Map<Subscriber, readonly string[]>();

  add(subscriber: Subscriber, topic: string, qos: number): void {
    const subscribers = this.#byTopic.get(topic) ?? new Map<Subscriber, number>();
    if (!subscribers.has(subscriber))
      this.#topicsOf.set(subscriber, [topic].concat(this.#topicsOf.get(subscriber) ?? []));
    this.#byTopic.set(topic, subscribers.set(subscriber, qos));
  }

  remove(subscriber: Subscriber, topic: string): void {
    const subscribers = this.#byTopic.get(topic);
    if (!subscribers?.delete(subscriber)) return;
    if (subscribers.size === 0) this.#byTopic.delete(topic);
    const others = this.#topicsOf.get(subscriber)?.filter((other) => other !== topic) ?? [];
    if (others.length > 0) this.#topicsOf.set(subscriber, others);
    else this.#topicsOf.delete(subscriber);
  }

  removeAll(subscriber: Subscriber): void {
    for (const topic of this.#topicsOf.get(subscriber) ?? []) this.remove(subscriber, topic);
  }

  publish(topic: string, payload: Uint8Array, qos: number): void {
    this.#byTopic
      .get(topic)
      ?.forEach((highest, subscriber) => void subscriber.deliver(topic, payload, Math.min(qos, highest)));
  }
}
