import type { Logger } from 'pino';
import { createApp } from '../base/http/app.ts';
import { Listener } from '../base/http/listener.ts';
import { Lifecycle } from '../base/lifecycle.ts';
import type { Settings } from '../base/settings/settings.ts';
import { type Certificates, loadCertificates } from '../base/tls/certificates.ts';
import { openCore } from '../core/core.ts';
import type { Services } from '../features/feature.ts';
import { openLink } from '../link/link.ts';
import { openOutbound } from '../outbound/outbound.ts';
import { FEATURES } from './features.ts';
import { openFoundation } from './foundation.ts';

export type Server = Services & {
  readonly listener: Listener;
  /** Set when TLS is on. */
  readonly certificates: Certificates | undefined;
  stop(): Promise<void>;
};

/** Builds each layer on those below it, installs the features, and starts them all. */
export async function startServer(settings: Settings, log: Logger): Promise<Server> {
  const lifecycle = new Lifecycle((err) => log.error({ err }, 'Background work failed'));
  try {
    const foundation = await openFoundation(settings, log, lifecycle);
    const certificates = await loadCertificates(settings);
    const core = await openCore(foundation, certificates);
    const link = await openLink(foundation, core, certificates);
    const outbound = await openOutbound(foundation, core);
    const app = createApp(settings, log, certificates);
    const services = { ...foundation, ...core, ...link, ...outbound, app };
    for (const { server } of FEATURES) await (await server?.())?.install(services);

    app.addHook('preClose', async () => core.connections.endAll());
    // Added last, so that HTTP opens after everything else and closes first.
    const listener = lifecycle.add(new Listener(app, settings));
    await lifecycle.start();
    return { ...services, listener, certificates, stop: () => lifecycle.stop() };
  } catch (error) {
    await lifecycle.stop();
    throw error;
  }
}
