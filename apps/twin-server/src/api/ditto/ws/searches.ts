import { randomUUID } from 'node:crypto';
import { ApiError } from '../../../base/errors.ts';
import { parseFields } from '../../../base/json/fields.ts';
import type { Json, JsonObject } from '../../../base/json/json.ts';
import { quote } from '../../../base/json/keys.ts';
import { DEFAULT_PAGE_SIZE, invalidOption, parseOptions } from '../../../core/search/options.ts';
import { asRefusal } from '../../../core/streams/refusal.ts';
import {
  asObject,
  type Envelope,
  optionalText,
  optionalTexts,
  requiredText,
} from '../../../link/protocol/envelope.ts';
import type { Client, Services } from './client.ts';

export const MAX_OPEN_SEARCHES = 16;

type NextPage = () => Promise<{ items: JsonObject[]; isLast: boolean }>;

interface Subscription {
  readonly id: string;
  readonly pages: Promise<NextPage>;
  /** Pages that the client has asked for and not had. */
  demand: number;
  correlationId: Json;
}

/** Ditto's search protocol: a client subscribes, and then asks for as many pages as it can take. */
export class Searches {
  readonly #services: Services;
  readonly #client: Client;
  readonly #open = new Map<string, Subscription>();
  #made = 0;

  constructor(services: Services, client: Client) {
    this.#services = services;
    this.#client = client;
  }

  async handle({ topic, headers, value, fields }: Envelope): Promise<void> {
    const correlationId = headers['correlation-id'] ?? randomUUID();
    const request = asObject(value ?? {}, 'The value');
    if (topic.action === 'subscribe') return this.#subscribe(request, fields, correlationId);
    const id = requiredText(request, 'subscriptionId');
    const subscription = this.#open.get(id);
    if (subscription === undefined) {
      const error = new ApiError(
        404,
        'thing-search:subscription.not.found',
        `No search ${quote(id)} is open.`,
      );
      return this.#tell('failed', { id, correlationId }, { error });
    }
    subscription.correlationId = correlationId;
    if (topic.action === 'cancel') this.#open.delete(id);
    else await this.#supply(subscription, request.demand).catch((error) => this.#fail(subscription, error));
  }

  async #subscribe(request: JsonObject, fields: string | undefined, correlationId: Json): Promise<void> {
    if (this.#open.size >= MAX_OPEN_SEARCHES) {
      throw new ApiError(
        429,
        'too.many.requests',
        `${MAX_OPEN_SEARCHES} searches are open. Finish or cancel one.`,
      );
    }
    const subscription = {
      id: String(this.#made++),
      pages: this.#find(request, fields),
      demand: 0,
      correlationId,
    };
    this.#open.set(subscription.id, subscription);
    this.#tell('created', subscription);
    await this.#client.peer.hold(subscription.pages).catch((error) => this.#fail(subscription, error));
  }

  async #find(request: JsonObject, selector: string | undefined): Promise<NextPage> {
    const { data, search } = this.#services;
    const { principal, peer } = this.#client;
    const {
      sort,
      size = DEFAULT_PAGE_SIZE,
      limit,
      cursor,
    } = parseOptions(optionalText(request, 'options') || undefined);
    if (limit !== undefined || cursor !== undefined)
      throw invalidOption('A subscription takes only sort and size.');
    const fields = selector ? parseFields(selector) : undefined;
    const query = {
      actor: principal,
      signal: peer.gone,
      fields,
      filter: optionalText(request, 'filter'),
      namespaces: optionalTexts(request, 'namespaces'),
      sort,
    };
    await data.catchUp?.();
    const next = await search.all(query);
    return async () => {
      const items = (await next(size)).map(({ thing }) => thing);
      return { items, isLast: items.length < size };
    };
  }

  async #supply(subscription: Subscription, demand: Json | undefined): Promise<void> {
    if ((typeof demand !== 'number' && typeof demand !== 'bigint') || demand < 1) {
      throw new ApiError(400, 'thing-search:subscription.protocol.error', 'The demand must be at least 1.');
    }
    const isSupplying = subscription.demand > 0;
    subscription.demand += Math.floor(Number(demand));
    if (isSupplying) return;
    const { peer } = this.#client;
    const nextPage = await subscription.pages;
    for (
      ;
      subscription.demand > 0 && this.#open.has(subscription.id) && !peer.gone.aborted;
      subscription.demand--
    ) {
      const { items, isLast } = await nextPage();
      if (items.length > 0) this.#tell('next', subscription, { items });
      if (isLast && this.#open.delete(subscription.id)) this.#tell('complete', subscription);
      await peer.drained();
    }
  }

  #fail(subscription: Subscription, error: unknown): void {
    if (!this.#open.delete(subscription.id) || this.#client.peer.gone.aborted) return;
    this.#tell('failed', subscription, { error: asRefusal(error, this.#services.log) });
  }

  #tell(action: string, { id, correlationId }: Pick<Subscription, 'id' | 'correlationId'>, more = {}): void {
    this.#client.peer.send({
      topic: `_/_/things/twin/search/${action}`,
      headers: { 'correlation-id': correlationId, 'content-type': 'application/json' },
      path: '/',
      value: { subscriptionId: id, ...more },
    });
  }
}
