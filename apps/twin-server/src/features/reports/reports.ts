import { ApiError } from '../../base/errors.ts';
import { isoTime } from '../../base/time/iso-time.ts';
import { record as audit } from '../../core/audit/audit.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { Needs } from '../feature.ts';
import type { Outline } from './content.ts';
import type { MakeNeeds, Report } from './make.ts';
import { outlineOf } from './outline.ts';
import type { ReportQuery } from './schemas.ts';

const MOST_AT_ONCE = 3;
const MOST_FOR_ONE = 2;

type Parts = MakeNeeds & Needs<'data'>;

/** Starts reports, a few at a time. */
export class Reports {
  readonly #parts: Parts;
  readonly #stopping = new AbortController();
  /** The requester of each that is being made. */
  readonly #running: string[] = [];

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async start(
    principal: Principal,
    siteId: string,
    period: ReportQuery,
    cancel?: AbortSignal,
  ): Promise<Report & { outline: Outline }> {
    const { subject } = principal;
    const running = this.#running;
    if (running.length >= MOST_AT_ONCE || running.filter((each) => each === subject).length >= MOST_FOR_ONE) {
      const message = 'Other reports are being made. Try again in a moment.';
      throw new ApiError(429, 'too.many.requests', message).withHeader('retry-after', '5');
    }
    running.push(subject);
    const end = (): unknown => running.splice(running.indexOf(subject), 1);
    try {
      const outline = await outlineOf(this.#parts, principal, siteId, period);
      const detail = { from: isoTime(outline.from), to: isoTime(outline.to) };
      await this.#parts.data.transact((transaction) =>
        audit(transaction, { actor: subject, action: 'report.make', target: siteId, detail }),
      );
      const { makeReport } = await import('./make.ts');
      const signal = AbortSignal.any([this.#stopping.signal, ...(cancel ? [cancel] : [])]);
      const report = makeReport(this.#parts, principal, outline, signal);
      report.written.then(end, end);
      return { ...report, outline };
    } catch (error) {
      end();
      throw error;
    }
  }

  stop(): void {
    this.#stopping.abort(new ApiError(503, 'reports:server.stopping', 'The server is stopping.'));
  }
}
