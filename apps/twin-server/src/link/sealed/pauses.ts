/** About as long as the other servers wait before they take over. */
const PAUSE_MS = 3000;
const RECOVERY_MS = 10_000;

/** Notices that this process stood still, by gaps between the times that it is asked. Ask it several times a second. */
export class Pauses {
  #askedAt = performance.now();
  #recoveredAt = Number.NEGATIVE_INFINITY;

  isRecovering(): boolean {
    const now = performance.now();
    if (now - this.#askedAt > PAUSE_MS) this.#recoveredAt = now + RECOVERY_MS;
    this.#askedAt = now;
    return now < this.#recoveredAt;
  }
}
