import type { ApiError } from '../errors.ts';

const UNQUOTED_TEXT = /[^,)"\\]*/y;
const QUOTED_TEXT = { '"': /[^"\\]*/y, "'": /[^'\\]*/y };
const HEX_ESCAPE = /u[0-9a-fA-F]{4}/y;
const WHITESPACE = /[ \n\r\t\f]*/y;
const ESCAPES = new Map(
  Object.entries({ '\\': '\\', '/': '/', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' }),
);

/** A position in RQL text, shared by the parsers of filters and of search options. */
export class Scanner {
  readonly #text: string;
  readonly #refuse: (message: string) => ApiError;
  #at = 0;

  constructor(text: string, refuse: (message: string) => ApiError) {
    this.#text = text;
    this.#refuse = refuse;
  }

  unexpected(expected: string): ApiError {
    const rest = this.#text.slice(this.#at, this.#at + 20);
    const found = rest === '' ? 'the end' : JSON.stringify(rest);
    return this.#refuse(`Expected ${expected} at character ${this.#at + 1}, but found ${found}.`);
  }

  accept(token: string): boolean {
    const found = this.#text.startsWith(token, this.#at);
    if (found) this.#at += token.length;
    return found;
  }

  expect(token: string): void {
    if (!this.accept(token)) throw this.unexpected(`'${token}'`);
  }

  expectEnd(): void {
    if (this.#at < this.#text.length) throw this.unexpected('the end');
  }

  /** Consumes `name(` for the first name that fits. */
  call<Name extends string>(names: readonly Name[]): Name {
    const found = names.find((name) => this.accept(`${name}(`));
    if (found === undefined) throw this.unexpected(`one of ${names.map((name) => `${name}(`).join(' ')}`);
    return found;
  }

  /** Consumes what a sticky pattern matches here. */
  match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const found = pattern.exec(this.#text)?.[0];
    this.#at += found?.length ?? 0;
    return found;
  }

  skipWhitespace(): void {
    this.match(WHITESPACE);
  }

  unquoted(): string {
    return this.#characters(UNQUOTED_TEXT, '"');
  }

  quoted(): string | undefined {
    const quote = (['"', "'"] as const).find((mark) => this.accept(mark));
    if (quote === undefined) return undefined;
    const text = this.#characters(QUOTED_TEXT[quote], quote);
    this.expect(quote);
    return text;
  }

  #characters(plain: RegExp, quote: string): string {
    let text = this.match(plain) ?? '';
    while (this.accept('\\')) text += this.#escaped(quote) + this.match(plain);
    return text;
  }

  #escaped(quote: string): string {
    if (this.accept(quote)) return quote;
    for (const [letter, character] of ESCAPES) if (this.accept(letter)) return character;
    const hex = this.match(HEX_ESCAPE);
    if (hex === undefined) throw this.unexpected('an escape such as \\n or \\u00e9');
    return String.fromCharCode(Number.parseInt(hex.slice(1), 16));
  }
}
