import { isObject } from '../../../base/json/json.ts';
import type { Connection } from '../schemas.ts';
import { CONNECT_TIMEOUT_MS, reasonOf } from './transport.ts';

const USUAL_LIFETIME_SECONDS = 300;
/** The part of its lifetime for which a token is used. */
const USED_FOR = 0.8;

type Credentials = NonNullable<Connection['credentials']>;

/** Tokens by OAuth 2's client credentials grant (RFC 6749, section 4.4). */
export class AccessTokens {
  readonly #credentials: Credentials;
  #token: Promise<string> | undefined;
  #until = 0;

  constructor(credentials: Credentials) {
    this.#credentials = credentials;
  }

  current(): Promise<string> {
    if (this.#token === undefined || performance.now() > this.#until) {
      this.#until = Number.POSITIVE_INFINITY;
      this.#token = this.#fetch();
    }
    return this.#token;
  }

  discard(): void {
    this.#token = undefined;
  }

  async #fetch(): Promise<string> {
    const { tokenEndpoint, clientId, clientSecret, requestedScopes, audience } = this.#credentials;
    const body = new URLSearchParams({
      grant_type: 'client_credentials',
      client_id: clientId ?? '',
      client_secret: clientSecret ?? '',
      scope: requestedScopes ?? '',
      ...(audience && { audience }),
    });
    const signal = AbortSignal.timeout(CONNECT_TIMEOUT_MS);
    const response = await fetch(tokenEndpoint ?? '', {
      method: 'POST',
      body,
      signal,
      redirect: 'manual',
    }).catch((error: Error) => {
      throw new Error(`The token endpoint was not reached: ${reasonOf(error.cause ?? error)}`);
    });
    const answer: unknown = await response.json().catch(() => undefined);
    if (!response.ok || !isObject(answer) || typeof answer.access_token !== 'string')
      throw new Error(`The token endpoint gave no token (status ${response.status}).`);
    this.#until = performance.now() + (Number(answer.expires_in) || USUAL_LIFETIME_SECONDS) * 1000 * USED_FOR;
    return answer.access_token;
  }
}
