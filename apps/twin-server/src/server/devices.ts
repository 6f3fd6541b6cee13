import { Counter } from 'prom-client';
import { BrokerLocator } from '../devices/broker-address.ts';
import { Bundles } from '../devices/bundles.ts';
import { Custody } from '../devices/custody.ts';
import { Enrolment } from '../devices/enrolment.ts';
import { Registry } from '../devices/registry.ts';
import { addKeyRoutes, addRegistrationRoutes } from '../devices/routes.ts';
import { addUpkeep } from '../devices/upkeep.ts';
import { SecurityEvents } from '../events/events.ts';
import { forgetEvents, groupsOf } from '../events/record.ts';
import { addEventRoutes } from '../events/routes.ts';
import { Keyring } from '../keys/keyring.ts';
import { masterKeySource } from '../keys/master-key.ts';
import { addMasterKeyRoutes } from '../keys/routes.ts';
import type { Secrets } from '../keys/wrapping.ts';
import { things } from '../things/record.ts';
import type { Access } from './access.ts';
import type { Core } from './core.ts';
import type { Twins } from './twins.ts';

const EVENT_FLUSH_MS = 500;
const EVENT_EXPIRY_MS = 3_600_000;

export interface Devices {
  readonly secrets: Secrets;
  readonly registry: Registry;
  readonly brokerAddress: BrokerLocator;
  readonly bundles: Bundles;
  readonly enrolment: Enrolment;
  readonly custody: Custody;
  readonly events: SecurityEvents;
}

export async function addDevices(parts: Core & Access & Twins): Promise<Devices> {
  const { app, settings, data, vault, guard, certificates } = parts;
  const secrets = await Keyring.open(vault, masterKeySource(settings));
  const registry = new Registry(vault, secrets);
  const brokerAddress = new BrokerLocator(settings);
  const bundles = new Bundles(settings, brokerAddress, certificates?.authority);
  const enrolment = new Enrolment({ data, vault, secrets, bundles });
  const custody = new Custody({ vault, guard, secrets, bundles, brokerAddress });
  const events = addEvents(parts);

  addUpkeep(parts);
  addMasterKeyRoutes(app, secrets);
  addRegistrationRoutes(app, { data, enrolment, brokerAddress });
  addKeyRoutes(app, custody);
  return { secrets, registry, brokerAddress, bundles, enrolment, custody, events };
}

function addEvents({ app, data, metrics, lifecycle, cluster }: Core & Access): SecurityEvents {
  const counter = new Counter({
    name: 'twinseal_security_events_total',
    help: 'Refused frames and logins, and lost readings.',
    labelNames: ['kind'],
    registers: [metrics],
  });
  const events = new SecurityEvents(data, ({ kind, count }) => counter.inc({ kind }, count));
  lifecycle.add({ stop: () => events.flush() });
  lifecycle.every(EVENT_FLUSH_MS, () => events.flush());
  lifecycle.every(EVENT_EXPIRY_MS, () => cluster.leads && events.expire(Date.now()));
  // A deleted thing's events stay for admins, but not for whoever takes its id next.
  data.watch(things, ({ key, at, change }) => {
    if (change.op !== 'create' || groupsOf(data, key).length === 0) return;
    data.transact((transaction) => forgetEvents(transaction, key, at)).catch(lifecycle.onError);
  });
  addEventRoutes(app, data, events);
  return events;
}
