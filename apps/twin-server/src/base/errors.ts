/** A refusal that the caller can act on. `code` is Ditto's error code where Ditto has one. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: string;
  readonly description: string | undefined;
  readonly headers: Record<string, string> = {};

  constructor(status: number, code: string, message: string, description?: string) {
    super(message);
    this.status = status;
    this.code = code;
    this.description = description;
  }

  withHeader(name: string, value: string): this {
    this.headers[name] = value;
    return this;
  }

  toJSON(): { status: number; error: string; message: string; description: string | undefined } {
    return { status: this.status, error: this.code, message: this.message, description: this.description };
  }
}

/** A fault in the set-up or the command line. The command prints its message, without a stack. */
export class SetupError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
