import type { Logger } from 'pino';
import { Lifecycle } from '../base/lifecycle.ts';
import type { Settings } from '../base/settings/settings.ts';
import { type Access, addAccess } from './access.ts';
import { type Core, openCore } from './core.ts';
import { addDemo } from './demo.ts';
import { addDevices, type Devices } from './devices.ts';
import { addFleet } from './fleet.ts';
import { addHistory } from './history.ts';
import { addLab } from './lab.ts';
import { addLink, type Link } from './link.ts';
import { addStreams, type Streams } from './streams.ts';
import { addTwins, type Twins } from './twins.ts';

type Parts = Core & Access & Twins & Devices & Link & Streams;

export type Server = Parts & { stop(): Promise<void> };

/** Each layer is built on those before it, and adds its own routes. */
async function assemble(core: Core): Promise<Parts> {
  const withAccess = { ...core, ...(await addAccess(core)) };
  const withTwins = { ...withAccess, ...addTwins(withAccess) };
  const withDevices = { ...withTwins, ...(await addDevices(withTwins)) };
  const withLink = { ...withDevices, ...(await addLink(withDevices)) };
  const withStreams = { ...withLink, ...addStreams(withLink) };
  addFleet(withStreams);
  addHistory(withStreams);
  addDemo(withStreams);
  addLab(withStreams);
  return withStreams;
}

export async function startServer(settings: Settings, log: Logger): Promise<Server> {
  const lifecycle = new Lifecycle((err) => log.error({ err }, 'Background work failed'));
  try {
    const parts = await assemble(await openCore(settings, log, lifecycle));
    // Added last, so that HTTP opens after everything else and closes first.
    lifecycle.add(parts.listener);
    await lifecycle.start();
    return { ...parts, stop: () => lifecycle.stop() };
  } catch (error) {
    await lifecycle.stop();
    throw error;
  }
}
