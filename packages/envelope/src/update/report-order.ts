import type { Peer } from '../server/extensions.ts';
import { type FirmwareReport, REPORT_REQUEST } from './messages.ts';

/** The server's place in one session's firmware reports, which the broker may delay and reorder. */
export class ReportOrder {
  /** Of the latest report. The serial alone cannot order them, since deep sleep starts it anew. */
  #sealedAt = Number.NEGATIVE_INFINITY;
  #serial = -1;

  /** False for a report that a later one has overtaken. Any other needs an offer. */
  take(peer: Pick<Peer<unknown>, 'answered'>, { serial }: FirmwareReport, sealedAt: number): boolean {
    if (sealedAt < this.#sealedAt || (sealedAt === this.#sealedAt && serial < this.#serial)) return false;
    // A device takes only the first offer for a serial, so news cannot reach it in the answer to a repeat.
    if (serial !== this.#serial) peer.answered(REPORT_REQUEST.number);
    this.#sealedAt = sealedAt;
    this.#serial = serial;
    return true;
  }
}
