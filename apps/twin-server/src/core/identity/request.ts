import type {} from 'fastify';
import type { Principal, Role } from './principal.ts';

// What a route may say about who can use it, and what its requests then carry. api/login provides it.
declare module 'fastify' {
  interface FastifyContextConfig {
    /** The route needs no login, and its requests have no `principal`. */
    public?: boolean;
    /** The least role that may use the route. */
    role?: Role;
  }

  interface FastifyRequest {
    principal: Principal;
    /**
     * For streams: calls `listener` once when this request's login or token ends, or its user is
     * changed or removed. Returns the way to stop listening.
     */
    onAccessEnd(listener: () => void): () => void;
    /** Set if the request came with a JWT: makes its stream last as long as a newer one. */
    renewAccess: ((jwt: string) => Promise<void>) | undefined;
  }
}
