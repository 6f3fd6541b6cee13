import { parseCookie, stringifySetCookie } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Type } from 'typebox';
import { ApiError, messageOf } from '../../../base/errors.ts';
import { clock } from '../../../base/time/clock.ts';
import type { Needs } from '../../../features/feature.ts';
import { Allowance } from '../allowance.ts';
import type { AccessParts } from '../visitor.ts';
import type { CompanyAccounts } from './accounts.ts';
import type { Attempt, Provider } from './provider.ts';

const START = '/api/fleet/login/company';
const CALLBACK = `${START}/callback`;
const ATTEMPT_MS = 10 * 60_000;
const COOKIE = 'twinseal-attempt-';
const PURPOSE = 'company-login';
const tags = ['Login'];
const config = { public: true };

/** Kept in the browser, encrypted, so that any server can finish what another began. */
interface Pending {
  readonly attempt: Attempt;
  readonly next: string;
  readonly at: number;
}

interface Parts extends Pick<AccessParts, 'credentials' | 'cookie'> {
  readonly provider: Provider;
  readonly accounts: CompanyAccounts;
}

/** One cookie for each attempt, since two tabs may log in at once. Lax, as the way back starts on another site. */
function setAttemptCookie(reply: FastifyReply, { state, redirectUri }: Attempt, value: string): void {
  const maxAge = value === '' ? 0 : ATTEMPT_MS / 1000;
  const secure = redirectUri.startsWith('https:');
  reply.header(
    'set-cookie',
    stringifySetCookie(COOKIE + state, value, {
      path: CALLBACK,
      maxAge,
      httpOnly: true,
      sameSite: 'lax',
      secure,
    }),
  );
}

export function addCompanyRoutes(
  { app, settings, secrets, vault, log }: Needs<'app' | 'settings' | 'secrets' | 'vault' | 'log'>,
  { provider, accounts, credentials, cookie }: Parts,
): void {
  const byAddress = new Allowance(200, 1000);

  function pendingOf(request: FastifyRequest, state: string): Pending {
    const sealed = parseCookie(request.headers.cookie ?? '')[COOKIE + state];
    if (sealed) {
      const pending: Pending = JSON.parse(String(secrets.unwrap(PURPOSE, sealed)));
      if (clock.since(pending.at) < ATTEMPT_MS) return pending;
    }
    throw new ApiError(
      400,
      'access:attempt.expired',
      'The login took too long, or began in another browser.',
    );
  }

  /** The login page words the code, so that no text from an address is shown as the server's. */
  function turnBack(reply: FastifyReply, error: unknown): FastifyReply {
    log.warn(
      { address: reply.request.ip, cause: messageOf(error), code: Object(error).error },
      'Company login failed',
    );
    const code = error instanceof ApiError ? error.code : 'access:provider.refused';
    return reply.redirect(`/?${new URLSearchParams({ 'login-error': code })}`);
  }

  const Next = Type.String({ maxLength: 8000, description: "The dashboard's page to come back to." });
  app.get(
    START,
    {
      config,
      schema: {
        tags,
        summary: 'Send a browser to the company login',
        querystring: Type.Object({ next: Type.Optional(Next) }),
      },
    },
    async ({ query: { next = '/' }, protocol, host }, reply) => {
      try {
        const { url, attempt } = await provider.begin(
          new URL(CALLBACK, settings.publicUrl ?? `${protocol}://${host}`).href,
        );
        // Only a path of this site, and one that leaves room in a cookie.
        const pending: Pending = {
          attempt,
          next: /^\/(?![/\\])[!-~]{0,1500}$/.test(next) ? next : '/',
          at: clock.now(),
        };
        setAttemptCookie(reply, attempt, secrets.wrap(PURPOSE, Buffer.from(JSON.stringify(pending))));
        return reply.redirect(url.href);
      } catch (error) {
        return turnBack(reply, error);
      }
    },
  );

  app.get(
    CALLBACK,
    {
      config,
      schema: {
        tags,
        summary: 'Where the provider sends the browser back',
        querystring: Type.Object({ state: Type.Optional(Type.String()) }),
      },
    },
    async (request, reply) => {
      try {
        if (byAddress.waitMs(request.ip) > 0)
          throw new ApiError(429, 'access:login.throttled', 'Too many logins.');
        byAddress.spend(request.ip);
        await vault.catchUp?.();
        const { attempt, next } = pendingOf(request, request.query.state ?? '');
        setAttemptCookie(reply, attempt, '');
        const claims = await provider.finish(attempt, new URL(request.url, attempt.redirectUri).search);
        const { account } = await accounts.admit(claims);
        cookie.write(reply, await credentials.logIn(account, request.ip), attempt.redirectUri);
        return reply.redirect(next);
      } catch (error) {
        return turnBack(reply, error);
      }
    },
  );
}
