import type { SecurityEvents } from '../../core/events/events.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Receiver } from '../broker/transport.ts';
import type { Addressee } from '../commands/commands.ts';
import type { Intake } from '../intake/intake.ts';
import type { Binding, BrokerLogin } from './binding.ts';

interface Parts {
  readonly events: SecurityEvents;
  readonly intake: Intake;
  failed(error: unknown): void;
}

/** Finds the binding for a topic, a login or a thing. */
export class Bindings implements Receiver {
  payloadsReceived = 0;
  readonly #parts: Parts;
  readonly #bindings: Binding[] = [];

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  add<Added extends Binding>(binding: Added): Added {
    this.#bindings.push(binding);
    return binding;
  }

  /** For a binding that takes some of another's topics. */
  addFirst(binding: Binding): void {
    this.#bindings.unshift(binding);
  }

  get busy(): boolean {
    return this.#parts.intake.busy || this.#bindings.some((binding) => binding.busy);
  }

  receive(topic: string, payload: Uint8Array): void {
    const { events, failed } = this.#parts;
    this.payloadsReceived++;
    try {
      for (const binding of this.#bindings) if (binding.receive(topic, payload)) return;
      events.report('unknown-device', undefined, 'A payload arrived on a topic that names no device.');
    } catch (error) {
      failed(error);
    }
  }

  reconnected(): void {
    for (const binding of this.#bindings) binding.brokerReconnected?.();
  }

  filters(): string[] {
    return this.#bindings.flatMap((binding) => binding.filters());
  }

  async load(handle: string): Promise<void> {
    for (const binding of this.#bindings) await binding.load?.(handle);
  }

  login(handle: string): BrokerLogin | undefined {
    return this.#bindings.flatMap((binding) => binding.login(handle) ?? [])[0];
  }

  /** A thing that moves to another format has two devices for a while. The first that takes commands gets them. */
  addressee(reader: Reader, thingId: string): Addressee | undefined {
    const devices = this.#bindings.flatMap((binding) => binding.addressee(reader, thingId) ?? []);
    return devices.find(({ refusal }) => refusal === undefined) ?? devices.at(-1);
  }

  isActive(reader: Reader, thingId: string, handle: string): boolean {
    return this.#bindings.some((binding) => binding.isActive(reader, thingId, handle));
  }
}
