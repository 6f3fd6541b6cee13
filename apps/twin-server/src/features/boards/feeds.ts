import type { FastifyReply } from 'fastify';
import { ApiError } from '../../base/errors.ts';
import { type ChangeKind, changesOf } from '../../core/changes/kind.ts';
import { linkStatuses } from '../../core/devices/link-status.ts';
import { policies } from '../../core/policies/record.ts';
import { EventStream } from '../../core/streams/sse.ts';
import { isLive, type ThingChange, type ThingRecord, things } from '../../core/twins/record.ts';
import { typeRecords, typings } from '../../core/types/record.ts';
import type { Needs } from '../feature.ts';
import { type Admit, BoardFeed, type FeedParts } from './feed.ts';
import { pictureRecords } from './record.ts';
import type { Tile } from './schemas.ts';

const STEP_MS = 250;
const MAX_STREAMS = 50;
const HEARTBEAT = ':\n\n';

/** A thing was made or deleted. */
const comings: ChangeKind<true, ThingRecord, ThingChange> = {
  collection: things,
  skipsFrequent: true,
  describe: ({ before, after }) => isLive(before) !== isLive(after) || undefined,
};

type Parts = FeedParts & Needs<'lifecycle' | 'connections'>;

/** The open streams of boards, and the changes that may bring other devices onto them. */
export class BoardFeeds {
  readonly #parts: Parts;
  /** With the name of the user or link that holds each. */
  readonly #open = new Map<BoardFeed, string>();
  #unfollow: (() => void)[] = [];

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.lifecycle.every(STEP_MS, () => {
      for (const feed of this.#open.keys()) feed.step();
    });
  }

  /** Takes over the reply, unless `admit` refuses. */
  async open(reply: FastifyReply, admit: Admit, draft?: readonly Tile[]): Promise<void> {
    const { data, connections } = this.#parts;
    await data.read(admit);
    const holder = reply.request.principal.name;
    if ([...this.#open.values()].filter((other) => other === holder).length >= MAX_STREAMS) {
      const message = `A user or a wall link may show boards on ${MAX_STREAMS} screens at once.`;
      throw new ApiError(429, 'too.many.requests', message);
    }
    const stream = new EventStream(connections, reply, HEARTBEAT);
    const feed = new BoardFeed(this.#parts, stream, admit, draft);
    if (this.#open.size === 0) this.#unfollow = this.#follow();
    this.#open.set(feed, holder);
    stream.onClose(() => {
      this.#open.delete(feed);
      if (this.#open.size === 0) for (const stop of this.#unfollow.splice(0)) stop();
    });
    feed.step();
  }

  #follow(): (() => void)[] {
    const { changes, fleet } = this.#parts;
    const refind = (): void => {
      for (const feed of this.#open.keys()) feed.refind();
    };
    return [
      changes.follow(comings, 'all', refind),
      changes.follow(
        changesOf(linkStatuses),
        'all',
        ({ before, after }) => before?.digest !== after?.digest && refind(),
      ),
      changes.follow(changesOf(policies), 'all', refind),
      changes.follow(changesOf(typings), 'all', refind),
      changes.follow(changesOf(typeRecords), 'all', refind),
      changes.follow(changesOf(pictureRecords), 'all', refind),
      fleet.alerts.follow(refind),
    ];
  }
}
