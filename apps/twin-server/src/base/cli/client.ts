import { existsSync, readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { request as plainRequest } from 'node:http';
import { request as tlsRequest } from 'node:https';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { rootCertificates } from 'node:tls';
import { type Command, Option } from 'commander';
import { ApiError, messageOf, SetupError } from '../errors.ts';
import { isObject } from '../json/json.ts';
import { parseJson, stringifyJson } from '../json/text.ts';
import { localUrl } from '../settings/local-url.ts';
import { readSettings } from '../settings/settings.ts';
import { readSecret } from './prompt.ts';

export interface ClientOptions {
  readonly url?: string;
  readonly token?: string;
  readonly user?: string;
  readonly password?: string;
  readonly caFile?: string;
  readonly json?: boolean;
}

export class UnreachableError extends SetupError {}

/** Adds the options that say which server to ask and as whom, and `--json`. */
export function withClientOptions(command: Command): Command {
  const options = [
    new Option('--url <url>', 'the server (default: the one on this computer)').env('TWINSEAL_URL'),
    new Option('--token <token>', 'an API token').env('TWINSEAL_TOKEN'),
    new Option('--user <name>', 'a user, in place of a token (default: admin)').env('TWINSEAL_USER'),
    new Option('--password <password>', "that user's password").env('TWINSEAL_PASSWORD'),
    new Option('--ca-file <path>', "PEM file of the server's CA").env('TWINSEAL_CA_FILE'),
    new Option('--json', 'print JSON'),
  ];
  for (const option of options) command.addOption(option.helpGroup('Server:'));
  return command;
}

/** The API of a running server. A refusal is thrown as an ApiError. */
export class Client {
  readonly url: string;
  readonly #login: ClientOptions;
  #authorization: Promise<string> | undefined;
  readonly #authorities: string[] | undefined;

  constructor(options: ClientOptions, environment = process.env) {
    const local = readSettings({}, environment);
    this.url = options.url || localUrl(local);
    if (!/^https?:\/\//.test(this.url) || !URL.canParse(this.url)) {
      throw new SetupError('--url must be a URL that starts with http:// or https://.');
    }
    const { user = 'admin' } = options;
    this.#login = {
      ...options,
      user,
      password: options.password || (user === 'admin' ? local.adminPassword : undefined),
    };
    const localAuthority = join(local.dataDir, 'tls', 'ca.pem');
    const caFile = options.caFile ?? (existsSync(localAuthority) ? localAuthority : undefined);
    // The local CA counts beside the system's, and a named one in their place.
    this.#authorities = caFile
      ? [readFileSync(caFile, 'utf8'), ...(options.caFile ? [] : rootCertificates)]
      : undefined;
  }

  /** Sends and receives JSON. `Answer` is the route's response type, taken on trust. */
  async call<Answer = undefined>(method: string, path: string, body?: unknown): Promise<Answer> {
    const text = await readText(
      await this.open(method, path, body === undefined ? body : stringifyJson(body)),
    );
    return (text === '' ? undefined : parseJson(text)) as Answer;
  }

  /** For other media types and for streams: resolves with the body still unread. */
  async open(
    method: string,
    path: string,
    body?: string | Uint8Array,
    headers: Record<string, string> = {},
  ): Promise<IncomingMessage> {
    this.#authorization ??= authorizationFor(this.#login);
    const authorization = await this.#authorization;
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const send = this.url.startsWith('https:') ? tlsRequest : plainRequest;
      const mediaType = body === undefined ? {} : { 'content-type': 'application/json' };
      const allHeaders = { authorization, ...mediaType, ...headers };
      send(
        this.url.replace(/\/+$/, '') + path,
        { method, headers: allHeaders, ca: this.#authorities },
        resolve,
      )
        .on('error', (error) => reject(this.#unreachable(error)))
        .end(body);
    });
    const status = response.statusCode ?? 500;
    if (status < 300) return response;
    throw refusalFrom(status, await readText(response));
  }

  #unreachable(error: Error): UnreachableError {
    return new UnreachableError(
      `Cannot reach the server at ${new URL(this.url).origin}: ${messageOf(error)}\n` +
        'Start it with `twinseal serve`, or give its address with --url. With TLS, that starts with https:// and may need --ca-file.',
    );
  }
}

async function authorizationFor({ token, user, password }: ClientOptions): Promise<string> {
  if (token) return `Bearer ${token}`;
  if (!password && !process.stdin.isTTY) {
    const remedy = 'Set TWINSEAL_TOKEN, or TWINSEAL_PASSWORD (and TWINSEAL_USER unless you are admin).';
    throw new ApiError(401, 'gateway:authentication.failed', 'This needs a login.', remedy);
  }
  const secret = password || (await readSecret(`Password for ${user}: `));
  return `Basic ${Buffer.from(`${user}:${secret}`).toString('base64')}`;
}

function refusalFrom(status: number, text: string): ApiError {
  const body = text.startsWith('{') ? parseJson(text) : undefined;
  if (!isObject(body)) return new ApiError(status, 'unknown', `The server answered with status ${status}.`);
  const description = typeof body.description === 'string' ? body.description : undefined;
  return new ApiError(status, String(body.error), String(body.message), description);
}
