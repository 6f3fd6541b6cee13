import { LISTEN_MS, MAX_LISTEN_MS } from '../wire/uplinks.ts';

const HANDSHAKE_GAP_MS = 2000;

/** How long to wait for the server, learned from the round trips that the device has seen. */
export class Patience {
  /** Twice a recent round trip. It rises at once and falls slowly, since a slow link is also uneven. */
  listen = LISTEN_MS;

  observe(roundTrip: number): void {
    const wanted = Math.max(LISTEN_MS, 2 * roundTrip, (this.listen * 3) / 4);
    this.listen = Math.floor(Math.min(wanted, MAX_LISTEN_MS));
  }

  /** Between confirms, and between the first hellos. */
  get handshakeGap(): number {
    return Math.max(HANDSHAKE_GAP_MS, this.listen / 8);
  }

  /** How much longer a round trip takes than on a fast link. */
  get lag(): number {
    return (this.listen - LISTEN_MS) / 2;
  }
}
