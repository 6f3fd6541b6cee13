import { parseCookie, stringifySetCookie } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { ApiError } from '../../base/errors.ts';
import { LOGIN_LIFETIME_MS } from '../../core/identity/limits.ts';

const NAME = 'twinseal-login';

/** The dashboard's login. A browser sends it unasked, so it counts only on the server's own pages. */
export class LoginCookie {
  readonly #publicOrigin: string | undefined;

  constructor(publicUrl: string | undefined) {
    this.#publicOrigin = publicUrl && new URL(publicUrl).origin;
  }

  read(request: FastifyRequest): string | undefined {
    const secret = parseCookie(request.headers.cookie ?? '')[NAME] || undefined;
    if (secret !== undefined) this.refuseOtherSites(request);
    return secret;
  }

  /** An empty secret removes the cookie. `page` is the address at which the browser sees the server. */
  write(reply: FastifyReply, secret: string, page = reply.request.headers.origin): void {
    const { protocol } = reply.request;
    reply.header(
      'set-cookie',
      stringifySetCookie(NAME, secret, {
        path: '/',
        maxAge: secret === '' ? 0 : LOGIN_LIFETIME_MS / 1000,
        httpOnly: true,
        sameSite: 'strict',
        secure: protocol === 'https' || page?.startsWith('https:'),
      }),
    );
  }

  /** SameSite is not enough: it takes another port of this host, or a sibling domain, for the same site. */
  refuseOtherSites(request: FastifyRequest): void {
    const { origin, 'sec-fetch-site': site } = request.headers;
    if (site === 'same-origin' || site === 'none') return;
    // Browsers leave Sec-Fetch-Site out on plain HTTP, but name the origin of every write and WebSocket.
    const ours = [this.#publicOrigin, `http://${request.host}`, `https://${request.host}`];
    if (site === undefined && (origin === undefined || ours.includes(origin))) return;
    throw new ApiError(
      403,
      'access:origin.refused',
      'A page from another origin may not use the login cookie.',
      'Use a token. If this is the dashboard behind a proxy, pass the Host header on or set --public-url.',
    );
  }
}
