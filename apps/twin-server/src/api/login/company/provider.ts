import { createRemoteJWKSet, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from 'jose';
import * as oidc from 'openid-client';
import type { Logger } from 'pino';
import { ApiError, messageOf } from '../../../base/errors.ts';
import { clock } from '../../../base/time/clock.ts';
import { notAuthenticated } from '../password-gate.ts';

const TIMEOUT_S = 5;
const CLOCK_TOLERANCE_S = 10;
/** A token with an unknown key makes the server fetch the keys again, but no more often than this. */
const KEYS_COOLDOWN_MS = 2000;

export interface Client {
  readonly issuer: string;
  readonly id: string;
  readonly secret: string | undefined;
}

export type Claims = JWTPayload & { iss: string; sub: string; exp: number };

/** The secrets of one login, from the way out to the way back. */
export interface Attempt {
  readonly state: string;
  readonly nonce: string;
  readonly verifier: string;
  readonly redirectUri: string;
}

interface Discovered {
  readonly config: oidc.Configuration;
  readonly keys: JWTVerifyGetKey;
}

async function discover({ issuer, id, secret }: Client): Promise<Discovered> {
  const authenticate: oidc.ClientAuth = (server, ...rest) => {
    const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    const withSecret = takesPost ? oidc.ClientSecretPost : oidc.ClientSecretBasic;
    (secret === undefined ? oidc.None() : withSecret(secret))(server, ...rest);
  };
  // The settings allow plain HTTP on loopback only.
  const execute = issuer.startsWith('http:') ? [oidc.allowInsecureRequests] : [];
  const config = await oidc.discovery(new URL(issuer), id, undefined, authenticate, {
    execute,
    timeout: TIMEOUT_S,
  });
  const keys = createRemoteJWKSet(new URL(config.serverMetadata().jwks_uri ?? ''), {
    timeoutDuration: TIMEOUT_S * 1000,
    cooldownDuration: KEYS_COOLDOWN_MS,
  });
  return { config, keys };
}

function isFaultOfToken(error: unknown): error is errors.JOSEError {
  const ofProvider = ['ERR_JOSE_GENERIC', 'ERR_JWKS_TIMEOUT', 'ERR_JWKS_INVALID'];
  return error instanceof errors.JOSEError && !ofProvider.includes(error.code);
}

/** The company's OpenID Connect provider. It is first asked when it is needed, so the server starts without it. */
export class Provider {
  readonly #client: Client;
  readonly #log: Logger;
  #discovered: Promise<Discovered> | undefined;

  constructor(client: Client, log: Logger) {
    this.#client = client;
    this.#log = log;
  }

  /** Where to send the browser, and what to keep until it is back. */
  async begin(redirectUri: string): Promise<{ url: URL; attempt: Attempt }> {
    const { config } = await this.#discover();
    const [state, nonce, verifier] = [oidc.randomState(), oidc.randomNonce(), oidc.randomPKCECodeVerifier()];
    const offered = config.serverMetadata().scopes_supported ?? ['profile', 'email'];
    const url = oidc.buildAuthorizationUrl(config, {
      redirect_uri: redirectUri,
      scope: ['openid', ...['profile', 'email', 'groups'].filter((scope) => offered.includes(scope))].join(
        ' ',
      ),
      state,
      nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
    });
    return { url, attempt: { state, nonce, verifier, redirectUri } };
  }

  /** Trades the code in `search` for what the provider knows of the user. */
  async finish({ state, nonce, verifier, redirectUri }: Attempt, search: string): Promise<Claims> {
    const { config } = await this.#discover();
    const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    const tokens = await oidc
      .authorizationCodeGrant(config, new URL(redirectUri + search), checks)
      .catch((error) => {
        // This is how `fetch` says that there was no connection.
        throw error instanceof TypeError || error.code === 'OAUTH_TIMEOUT' ? this.#outage(error) : error;
      });
    const claims = await this.verify(tokens.id_token ?? '', this.#client.id);
    // Many providers leave names and groups out of the ID token. Some have no more to tell this client.
    const more = await oidc.fetchUserInfo(config, tokens.access_token, claims.sub).catch(() => ({}));
    return { ...more, ...claims };
  }

  /** Throws a 401 for a token that is not good, and a 503 when that cannot be told. */
  async verify(token: string, audience: string): Promise<Claims> {
    const { config, keys } = await this.#discover();
    const { payload } = await jwtVerify<Claims>(token, keys, {
      issuer: config.serverMetadata().issuer,
      audience,
      requiredClaims: ['sub', 'exp'],
      clockTolerance: CLOCK_TOLERANCE_S,
      currentDate: new Date(clock.now()),
    }).catch((error: unknown) => {
      throw isFaultOfToken(error)
        ? notAuthenticated(`The JWT is not accepted: ${error.message}.`)
        : this.#outage(error);
    });
    if (typeof payload.sub === 'string' && /^[^\p{Cc}]{1,255}$/u.test(payload.sub)) return payload;
    throw notAuthenticated('The JWT is not accepted: "sub" must be 1 to 255 characters.');
  }

  #discover(): Promise<Discovered> {
    this.#discovered ??= discover(this.#client).catch((error: unknown) => {
      setTimeout(() => {
        this.#discovered = undefined;
      }, KEYS_COOLDOWN_MS).unref();
      throw this.#outage(error);
    });
    return this.#discovered;
  }

  #outage(error: unknown): ApiError {
    this.#log.warn({ issuer: this.#client.issuer, cause: messageOf(error) }, 'The login provider failed');
    const message = "The company's login provider is out of reach, or is not set up right.";
    return new ApiError(
      503,
      'access:provider.unavailable',
      message,
      "The server's log gives the cause.",
    ).withHeader('retry-after', '5');
  }
}
