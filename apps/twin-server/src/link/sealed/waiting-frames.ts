/** Past this the transport stops reading, and past twice this frames are dropped. Devices repeat what is lost. */
const BUSY_ABOVE = 5000;

/** Frames of devices that are still being loaded, in the order they came. */
export class WaitingFrames {
  readonly #byHandle = new Map<string, Uint8Array[]>();
  #count = 0;

  get busy(): boolean {
    return this.#count > BUSY_ABOVE;
  }

  has(handle: string): boolean {
    return this.#count > 0 && this.#byHandle.has(handle);
  }

  /** True if it is the first to wait for its device. */
  add(handle: string, frame: Uint8Array): boolean {
    if (this.#count >= 2 * BUSY_ABOVE) return false;
    const frames = this.#byHandle.get(handle) ?? [];
    this.#byHandle.set(handle, frames);
    this.#count++;
    // A copy, since the transport's buffer may be far larger than the frame.
    return frames.push(new Uint8Array(frame)) === 1;
  }

  take(handle: string): Uint8Array[] {
    const frames = this.#byHandle.get(handle) ?? [];
    this.#byHandle.delete(handle);
    this.#count -= frames.length;
    return frames;
  }
}
