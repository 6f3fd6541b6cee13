import type { Readable } from 'node:stream';

/** So many frames at once mean that more are waiting. */
const FLOOD_FRAMES = 200;

/** Leaves connections unread for a moment after each read. Waking up for a frame costs more than opening it. */
export class ReadRests {
  readonly #streams: () => Readable[];
  readonly #restMs: () => number;
  #frames = 0;

  constructor(streams: () => Readable[], restMs: () => number) {
    this.#streams = streams;
    this.#restMs = restMs;
  }

  noteFrame(): void {
    if (this.#frames++ === 0) setImmediate(() => this.#rest());
  }

  #rest(): void {
    const [frames, ms] = [this.#frames, this.#restMs()];
    this.#frames = 0;
    if (ms === 0 || frames >= FLOOD_FRAMES) return;
    // One that is paused already waits for its own reader, which will resume it.
    const streams = this.#streams().filter((stream) => !stream.isPaused());
    for (const stream of streams) stream.pause();
    setTimeout(() => {
      for (const stream of streams) stream.resume();
    }, ms);
  }
}
