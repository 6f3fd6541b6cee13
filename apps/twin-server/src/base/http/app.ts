import type { Server } from 'node:http';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { TypeBoxTypeProvider } from '@fastify/type-provider-typebox';
import fastify, {
  type FastifyBaseLogger,
  type FastifyInstance,
  type FastifyRequest,
  LogController,
  type RawReplyDefaultExpression,
  type RawRequestDefaultExpression,
} from 'fastify';
import type { Logger } from 'pino';
import { stringifyJson } from '../json/text.ts';
import type { Settings } from '../settings/settings.ts';
import type { Certificates } from '../tls/certificates.ts';
import { decodeBody, MAX_BODY_BYTES } from './body.ts';
import { sendError, sendNotFound } from './errors.ts';
import { serializeAnswer } from './long-answer.ts';
import { WebSocketOnlyUpgrades } from './upgrade.ts';
import { compileValidator } from './validation.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** `request.body` is a Buffer whatever the media type, or undefined. `schema.body` only documents it. */
    rawBody?: boolean;
    /** In place of `schema`, for a route that checks its own input. Only the API's description calls it. */
    describe?(): FastifySchema;
  }

  interface FastifySchema {
    summary?: string;
    description?: string;
    tags?: readonly string[];
    hide?: boolean;
  }
}

export type App = FastifyInstance<
  Server,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  TypeBoxTypeProvider
>;

/** In place of Fastify's own compilers, which the build leaves out. Its types know only those. */
export const schemaController = {
  compilersFactory: {
    buildValidator: () => compileValidator as never,
    buildSerializer: () => () => stringifyJson,
  },
};

/** The HTTP application, without routes. Response schemas document and type a route; they do not filter. */
export function createApp(settings: Settings, log: Logger, certificates: Certificates | undefined): App {
  const logger: FastifyBaseLogger = log;
  const app = fastify({
    serverFactory: (handler) => {
      const options = { IncomingMessage: WebSocketOnlyUpgrades };
      const server = certificates
        ? createTlsServer({ ...options, ...certificates }, handler)
        : createServer(options, handler);
      // Longer than the minute for which proxies keep an idle connection.
      server.keepAliveTimeout = 72_000;
      return server;
    },
    loggerInstance: logger,
    childLoggerFactory: () => logger,
    logController: new LogController({ disableRequestLogging: true }),
    trustProxy: settings.trustProxy ?? false,
    bodyLimit: MAX_BODY_BYTES,
    routerOptions: { maxParamLength: 4096 },
    frameworkErrors: sendError,
    schemaController,
  }).withTypeProvider<TypeBoxTypeProvider>();

  app.addHook('onRoute', (route) => {
    if (!route.config?.rawBody) return;
    route.validatorCompiler = (part) => (part.httpPart === 'body' ? () => true : compileValidator(part));
  });
  // Fastify sends a stream from here like any other. Its types know only text.
  app.setReplySerializer(serializeAnswer as never);
  app.setErrorHandler(sendError);
  app.setNotFoundHandler(sendNotFound);
  app.removeAllContentTypeParsers();
  // Fastify remembers the parser of a type that is named, and looks for the catch-all anew each time.
  for (const type of ['application/json', 'application/merge-patch+json', '*'])
    app.addContentTypeParser(type, { parseAs: 'buffer' }, parseBody);
  return app;
}

function parseBody(
  request: FastifyRequest,
  bytes: Buffer,
  done: (error: Error | null, body?: unknown) => void,
): void {
  let body: unknown;
  try {
    body = decodeBody(request, bytes);
  } catch (error) {
    done(error as Error);
    return;
  }
  done(null, body);
}
