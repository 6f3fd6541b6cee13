import { ApiError } from '../../base/errors.ts';
import { parseJsonBody } from '../../base/http/body.ts';
import { isObject, type Json, type JsonObject } from '../../base/json/json.ts';

export const MAX_MODEL_BYTES = 256 * 1024;
const MAX_REDIRECTS = 3;
const TIMEOUT_MS = 5000;
const MAX_AT_ONCE = 16;
const MAX_KEPT = 100;
const KEPT_MS = 10 * 60_000;
const FAILURE_KEPT_MS = 5000;

interface Kept {
  readonly model: Promise<JsonObject>;
  until: number;
}

// No error names the address: the caller may be someone who cannot read the definition.

export function unavailableModel(cause: string): ApiError {
  return new ApiError(421, 'wot:tm.notfound', 'A Thing Model could not be fetched.', cause);
}

export function invalidModel(cause: string): ApiError {
  return new ApiError(400, 'wot:tm.invalid', 'A Thing Model is not valid.', cause);
}

export function notAllowed(): ApiError {
  return unavailableModel('An admin has not allowed its host, in the setting TWINSEAL_MODEL_ORIGINS.');
}

/** Fetches Thing Models from the origins that an admin has allowed, and keeps them for a while. */
export class Downloads {
  readonly #origins: ReadonlySet<string>;
  readonly #kept = new Map<string, Kept>();
  #underWay = 0;

  constructor(origins: readonly string[] = []) {
    this.#origins = new Set(origins);
  }

  allows(url: string): boolean {
    if (!URL.canParse(url)) return false;
    const { origin, protocol, username, password } = new URL(url);
    return this.#origins.has(origin) && protocol.startsWith('http') && username + password === '';
  }

  async get(url: string): Promise<JsonObject> {
    const known = this.#kept.get(url);
    if (known !== undefined && known.until > performance.now()) return known.model;
    if (!this.allows(url)) throw notAllowed();
    if (this.#underWay >= MAX_AT_ONCE)
      throw new ApiError(429, 'too.many.requests', `${MAX_AT_ONCE} Thing Models are being fetched already.`);

    const kept = { model: this.#download(url), until: performance.now() + KEPT_MS };
    this.#kept.delete(url);
    this.#kept.set(url, kept);
    const [oldest] = this.#kept.keys();
    if (this.#kept.size > MAX_KEPT && oldest !== undefined) this.#kept.delete(oldest);
    kept.model.catch(() => {
      kept.until = performance.now() + FAILURE_KEPT_MS;
    });
    return kept.model;
  }

  async #download(url: string): Promise<JsonObject> {
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), TIMEOUT_MS);
    this.#underWay++;
    try {
      return parseModel(await bodyOf(await this.#follow(url, patience.signal)));
    } catch (error) {
      if (error instanceof ApiError) throw error;
      throw unavailableModel(
        patience.signal.aborted
          ? `Its host took over ${TIMEOUT_MS / 1000} s.`
          : 'Its host cannot be reached.',
      );
    } finally {
      this.#underWay--;
      clearTimeout(timer);
      patience.abort();
    }
  }

  async #follow(first: string, signal: AbortSignal): Promise<Response> {
    const headers = { accept: 'application/tm+json, application/json', 'user-agent': 'Twinseal' };
    let url = first;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await fetch(url, { headers, signal, redirect: 'manual' });
      if (response.ok) return response;
      const location = response.status < 400 ? response.headers.get('location') : null;
      if (location === null) throw unavailableModel(`Its host answered with status ${response.status}.`);
      url = new URL(location, url).href;
      if (!this.allows(url)) throw unavailableModel('Its host redirects to one that is not allowed.');
    }
    throw unavailableModel(`Its host redirects more than ${MAX_REDIRECTS} times.`);
  }
}

/** Counts bytes as they are unpacked, so a compressed answer cannot get past the limit. */
async function bodyOf({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MAX_MODEL_BYTES) throw invalidModel(`It is larger than ${MAX_MODEL_BYTES / 1024} KiB.`);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function parseModel(text: string): JsonObject {
  let model: Json;
  try {
    model = parseJsonBody(text);
  } catch (error) {
    throw error instanceof ApiError ? invalidModel(error.message) : error;
  }
  // Otherwise a definition would show any JSON that the host serves.
  if (isObject(model) && [model['@type']].flat().includes('tm:ThingModel')) return model;
  throw invalidModel('Its @type is not tm:ThingModel.');
}
