/**
 * Relates a device's clock to the server's monotonic one. An uplink sealed at device time m that arrives
 * at r proves only that the device's clock read at least m by then, so the uplink that travelled fastest,
 * allowing for drift since, is the anchor. The first is the confirm, which cannot be older than its ticket.
 */
export class DeviceClock {
  readonly #drift: number;
  #sealedAt: number;
  #arrivedAt: number;

  constructor(driftPpm: number, sealedAt: number, arrivedAt: number) {
    this.#drift = driftPpm / 1e6;
    this.#sealedAt = sealedAt;
    this.#arrivedAt = arrivedAt;
  }

  observe(sealedAt: number, arrivedAt: number): void {
    if (sealedAt < this.earliestDeviceTime(arrivedAt)) return;
    this.#sealedAt = sealedAt;
    this.#arrivedAt = arrivedAt;
  }

  /** The least that the device's clock can read at `serverTime`. Delay only ever lowers it. */
  earliestDeviceTime(serverTime: number): number {
    return this.#sealedAt + (serverTime - this.#arrivedAt) * (1 - this.#drift);
  }

  /** The best guess at when the device's clock read `deviceTime`. */
  serverTime(deviceTime: number): number {
    return this.#arrivedAt + (deviceTime - this.#sealedAt);
  }
}
