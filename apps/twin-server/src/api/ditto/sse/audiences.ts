import type { Path } from '../../../base/json/pointer.ts';
import type { ChangeFeed } from '../../../core/changes/feed.ts';
import type { Actor } from '../../../core/entities/actor.ts';
import type { EventStream } from '../../../core/streams/sse.ts';
import { type GuardedEvent, guardedEvents } from '../../../core/twins/changes.ts';
import { EventView } from './view.ts';

export interface ChangeQuery {
  /** Empty for all things. */
  readonly thingIds: readonly string[];
  readonly pointer: Path;
  readonly parameters: URLSearchParams;
}

interface Audience {
  readonly readers: Map<EventStream, Actor>;
  readonly stop: () => void;
}

/** The SSE readers of changes. Those who asked the same question share the work of answering it. */
export class Audiences {
  readonly #changes: ChangeFeed;
  readonly #byQuery = new Map<string, Audience>();

  constructor(changes: ChangeFeed) {
    this.#changes = changes;
  }

  /** Calls `open` only if the query is sound, so that a bad one still gets a plain HTTP error. */
  join(actor: Actor, query: ChangeQuery, open: () => EventStream): void {
    const view = new EventView(actor, query.parameters, query.pointer);
    const stream = open();
    // A filter's work is charged to one user, so users do not share it.
    const payer = query.parameters.has('filter') ? actor.subject : null;
    const key = JSON.stringify([payer, query.thingIds, query.pointer, query.parameters.toString()]);
    const audience = this.#byQuery.get(key) ?? this.#gather(query.thingIds, view);
    this.#byQuery.set(key, audience);
    audience.readers.set(stream, actor);
    stream.onClose(() => {
      audience.readers.delete(stream);
      if (audience.readers.size > 0) return;
      audience.stop();
      this.#byQuery.delete(key);
    });
  }

  #gather(thingIds: readonly string[], view: EventView): Audience {
    const readers = new Map<EventStream, Actor>();
    const deliver = (event: GuardedEvent): void => this.#deliver(event, view, readers);
    return {
      readers,
      stop: this.#changes.follow(guardedEvents, thingIds.length > 0 ? thingIds : 'all', deliver),
    };
  }

  #deliver({ event, rightsOf }: GuardedEvent, view: EventView, readers: Map<EventStream, Actor>): void {
    if (!view.covers(event.thingId)) return;
    let whole: string | undefined;
    for (const [stream, actor] of readers) {
      try {
        const scope = rightsOf(actor).readThing;
        if (scope.all) {
          whole ??= view.frame(event, scope);
          stream.send(whole);
        } else if (scope.any) {
          stream.send(view.frame(event, scope));
        }
      } catch (error) {
        stream.fail(error);
      }
    }
  }
}
