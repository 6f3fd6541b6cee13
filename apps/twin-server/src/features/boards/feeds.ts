import type { FastifyReply } from 'fastify';
import { ApiError } from '../../base/errors.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { type ChangeKind, changesOf } from '../../core/changes/kind.ts';
import { linkStatuses } from '../../core/devices/link-status.ts';
import { policies } from '../../core/policies/record.ts';
import { EventStream } from '../../core/streams/sse.ts';
import { isLive, type ThingChange, type ThingRecord, things } from '../../core/twins/record.ts';
import { typeRecords, typings } from '../../core/types/record.ts';
import type { Needs } from '../feature.ts';
import { BoardFeed, type FeedOptions, type FeedParts } from './feed.ts';
import { pictureRecords } from './record.ts';

const STEP_MS = 250;
const MAX_FEEDS = 10;
const MAX_SCREENS = 50;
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
  /** By the name of the user or link that holds them, then by what they show. */
  readonly #open = new Map<string, Map<string, BoardFeed>>();
  #unfollow: (() => void)[] = [];

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.lifecycle.every(STEP_MS, () => {
      for (const feeds of this.#open.values()) for (const feed of feeds.values()) feed.step(feeds.size);
    });
  }

  /** Takes over the reply, unless `admit` refuses. A holder's screens with the same `shows` share one feed. */
  async open(reply: FastifyReply, shows: unknown, options: FeedOptions): Promise<void> {
    const { data, connections } = this.#parts;
    await data.read(options.admit);
    const { name: holder, role, subjects } = reply.request.principal;
    const key = stringifyJson([role, subjects, shows, options.draft]);
    const feeds = this.#open.get(holder) ?? new Map<string, BoardFeed>();
    const feed = feeds.get(key) ?? new BoardFeed(this.#parts, options);
    if (feed.screens >= MAX_SCREENS || (feed.screens === 0 && feeds.size >= MAX_FEEDS)) {
      const message = `A user may have ${MAX_FEEDS} different boards open, and one board or link ${MAX_SCREENS} screens.`;
      throw new ApiError(429, 'too.many.requests', message);
    }
    const stream = new EventStream(connections, reply, HEARTBEAT);
    if (this.#open.size === 0) this.#unfollow = this.#follow();
    this.#open.set(holder, feeds.set(key, feed));
    feed.add(stream);
    stream.onClose(() => {
      if (feed.screens === 0) feeds.delete(key);
      if (feeds.size === 0) this.#open.delete(holder);
      if (this.#open.size === 0) for (const stop of this.#unfollow.splice(0)) stop();
    });
    feed.step(feeds.size);
  }

  #follow(): (() => void)[] {
    const { changes, fleet } = this.#parts;
    const refind = (): void => {
      for (const feeds of this.#open.values()) for (const feed of feeds.values()) feed.refind();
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
