import type { SubmitEvent } from 'react';

/** What is wrong with one input. A `Form` shows it beside the input of that name. */
export class FieldError extends Error {
  readonly field: string;

  constructor(field: string, message: string) {
    super(message);
    this.field = field;
  }
}

/** The fields of a submitted form, by name. */
export class Fields {
  readonly #form: HTMLFormElement;
  readonly #data: FormData;

  constructor(form: HTMLFormElement) {
    this.#form = form;
    this.#data = new FormData(form);
  }

  /** Exactly as typed, for passwords. */
  raw(name: string): string {
    return String(this.#data.get(name) ?? '');
  }

  text(name: string): string {
    return this.raw(name).trim();
  }

  optional(name: string): string | undefined {
    return this.text(name) || undefined;
  }

  /** Undefined while the field holds what it started with. */
  changed(name: string): string | undefined {
    const input = this.#form.elements.namedItem(name);
    const untouched = input instanceof HTMLInputElement && input.value === input.defaultValue;
    return untouched ? undefined : this.optional(name);
  }

  number(name: string): number {
    return Number(this.text(name));
  }

  checked(name: string): boolean {
    return this.#data.has(name);
  }

  file(name: string): File | undefined {
    const value = this.#data.get(name);
    return value instanceof File && value.name ? value : undefined;
  }

  all(name: string): string[] {
    return this.#data.getAll(name).map(String);
  }

  lines(name: string): string[] {
    return this.text(name)
      .split(/\s*\n\s*/)
      .filter(Boolean);
  }

  /** The chosen one of `options`, or the first. */
  choice<Option extends string>(name: string, options: readonly [Option, ...Option[]]): Option {
    return options.find((option) => option === this.text(name)) ?? options[0];
  }
}

export function onFields(handle: (fields: Fields) => void): (event: SubmitEvent<HTMLFormElement>) => void {
  return (event) => {
    event.preventDefault();
    // React bubbles events through portals: a dialog's form must not submit the form behind it.
    event.stopPropagation();
    handle(new Fields(event.currentTarget));
  };
}
