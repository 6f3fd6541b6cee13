import type { FastifyRequest } from 'fastify';
import type { App } from '../../base/http/app.ts';
import type { ChangeFeed } from '../../core/changes/feed.ts';
import { changesOf } from '../../core/changes/kind.ts';
import { credentials } from '../../core/identity/credentials.ts';
import { type Role, requireRole } from '../../core/identity/principal.ts';
import { principalOf, users } from '../../core/identity/users.ts';
import type { Foundation } from '../../storage/foundation.ts';
import { type AccessParts, identify, isStillIn, type Visitor } from './visitor.ts';

declare module 'fastify' {
  interface FastifyRequest {
    visitor: Visitor;
  }
}

const EXPIRY_CHECK_MS = 500;

function admit(request: FastifyRequest, visitor: Visitor, role: Role): void {
  request.visitor = visitor;
  request.principal = principalOf(visitor.user);
  requireRole(request.principal, role);
}

/** Every route needs a login unless it says `config: { public: true }`. */
export function requireLogin(
  app: App,
  { data, vault }: Pick<Foundation, 'data' | 'vault'>,
  parts: AccessParts,
): void {
  app.decorateRequest('visitor');
  app.decorateRequest('principal');

  if (data.catchUp) {
    // So that a client sees what it did through another server, a revocation included.
    app.addHook('onRequest', async (request) => {
      if (!request.routeOptions.config.public) await Promise.all([data.catchUp?.(), vault.catchUp?.()]);
    });
  }

  app.addHook('onRequest', (request, _reply, done) => {
    const { public: isPublic, role = 'viewer' } = request.routeOptions.config;
    if (isPublic) return done();
    const visitor = identify(parts, request);
    if (visitor instanceof Promise) {
      visitor.then((checked) => admit(request, checked, role)).then(() => done(), done);
    } else {
      admit(request, visitor, role);
      done();
    }
  });
}

/** Provides `request.onAccessEnd` and `request.renewAccess`. */
export function announceEndedAccess(
  app: App,
  { changes, lifecycle, log }: Pick<Foundation, 'lifecycle' | 'log'> & { changes: ChangeFeed },
  parts: AccessParts,
): void {
  const watchers = new Set<{ request: FastifyRequest; listener: () => void }>();

  function announce(): void {
    for (const watcher of watchers) {
      if (isStillIn(parts, watcher.request.visitor)) continue;
      watchers.delete(watcher);
      try {
        watcher.listener();
      } catch (error) {
        log.error({ err: error }, 'A stream failed to end');
      }
    }
  }

  changes.follow(changesOf(users), 'all', announce);
  changes.follow(changesOf(credentials), 'all', announce);
  lifecycle.every(EXPIRY_CHECK_MS, announce);
  app.decorateRequest('onAccessEnd', function (this: FastifyRequest, listener: () => void) {
    const watcher = { request: this, listener };
    watchers.add(watcher);
    return () => void watchers.delete(watcher);
  });
  app.decorateRequest('renewAccess', {
    getter(this: FastifyRequest) {
      const { bearers } = parts;
      if (!bearers || !this.visitor?.jwt) return undefined;
      return async (jwt: string) => {
        this.visitor = await bearers.renew(this.visitor, jwt);
      };
    },
  });
}
