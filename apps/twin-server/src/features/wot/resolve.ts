import { unescape as decode } from 'node:querystring';
import { ApiError } from '../../base/errors.ts';
import { isObject, type Json, type JsonObject, setOwn } from '../../base/json/json.ts';
import { MAX_DEPTH, quote } from '../../base/json/keys.ts';
import { mergePatch, overlay } from '../../base/json/merge.ts';
import { getAt, splitPath } from '../../base/json/pointer.ts';
import { type Downloads, invalidModel, unavailableModel } from './downloads.ts';

const MAX_MODELS = 64;
const MAX_LINK_DEPTH = 8;
/** References can multiply a small model, so what they come to is counted: in characters, roughly. */
const MAX_SIZE = 1024 * 1024;
const VALUE_SIZE = 16;
const TIMEOUT_MS = 10_000;

/** Follows the links between Thing Models for one request, within limits for all of them together. */
export class Resolver {
  readonly #downloads: Downloads;
  readonly #urls = new Set<string>();
  readonly #deadline = performance.now() + TIMEOUT_MS;
  #size = 0;

  constructor(downloads: Downloads) {
    this.#downloads = downloads;
  }

  /** The model with each `tm:extends` and `tm:ref` replaced by what it names, and its links absolute. */
  async model(url: string, hops = 0): Promise<JsonObject> {
    const own = await this.#expandObject(await this.#get(url, hops), url, hops, 0);
    const links = linksOf(own).map((link) => ({ ...link, href: absolute(link.href, url).href }));
    let base: JsonObject = {};
    for (const link of links) {
      if (relationOf(link) === 'tm:extends') base = extend(base, await this.model(link.href, hops + 1));
    }
    return extend(base, { ...own, links: links.filter((link) => relationOf(link) !== 'tm:extends') });
  }

  #get(url: string, hops: number): Promise<JsonObject> {
    if (hops > MAX_LINK_DEPTH)
      throw invalidModel(`Its links lead in a circle, or through more than ${MAX_LINK_DEPTH} models.`);
    if (this.#urls.add(url).size > MAX_MODELS) throw invalidModel(`It links to over ${MAX_MODELS} models.`);
    if (performance.now() > this.#deadline)
      throw unavailableModel(`It and the models that it links to took over ${TIMEOUT_MS / 1000} s.`);
    return this.#downloads.get(url);
  }

  async #expand(value: Json, url: string, hops: number, depth: number): Promise<Json> {
    this.#count(typeof value === 'string' ? value.length : 0, depth);
    if (isObject(value)) return this.#expandObject(value, url, hops, depth);
    if (!Array.isArray(value)) return value;
    const items: Json[] = [];
    for (const item of value) items.push(await this.#expand(item, url, hops, depth + 1));
    return items;
  }

  async #expandObject(object: JsonObject, url: string, hops: number, depth: number): Promise<JsonObject> {
    const { 'tm:ref': reference, ...members } = object;
    const expanded: JsonObject = {};
    for (const [key, member] of Object.entries(members)) {
      this.#count(key.length, depth);
      setOwn(expanded, key, await this.#expand(member, url, hops, depth + 1));
    }
    if (reference === undefined) return expanded;

    const target = absolute(reference, url);
    const pointer = pointerOf(target);
    target.hash = '';
    const found = getAt(await this.#get(target.href, hops + 1), pointer);
    if (!isObject(found)) {
      const message = `A tm:ref in a Thing Model names ${quote(pointer.join('/'))}, where there is no object.`;
      throw new ApiError(400, 'wot:tm.ref.invalid', message);
    }
    return mergePatch(await this.#expandObject(found, target.href, hops + 1, depth), expanded);
  }

  #count(characters: number, depth: number): void {
    this.#size += VALUE_SIZE + characters;
    if (this.#size > MAX_SIZE || depth > MAX_DEPTH)
      throw invalidModel('With all that it refers to, it is too large or nests too deeply.');
  }
}

export function linksOf({ links }: JsonObject): JsonObject[] {
  return Array.isArray(links) ? links.filter(isObject) : [];
}

export function relationOf({ rel }: JsonObject): string {
  return typeof rel === 'string' ? rel : '';
}

function absolute(href: Json | undefined, base: string): URL {
  if (typeof href === 'string' && URL.canParse(href, base)) return new URL(href, base);
  throw invalidModel('One of its links or references is no URL.');
}

/** RFC 6901, in the fragment of a URL. */
function pointerOf({ hash }: URL): string[] {
  return splitPath(hash.slice(1)).map((key) => decode(key).replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** Lists that add up, where any other term of `model` replaces that of its base. */
function extend(base: JsonObject, model: JsonObject): JsonObject {
  const extended = overlay(base, model);
  for (const name of ['@context', 'links', 'tm:optional']) {
    const items = [base[name] ?? [], model[name] ?? []].flat();
    if (items.length > 0) extended[name] = [...new Set(items)];
  }
  return extended;
}
