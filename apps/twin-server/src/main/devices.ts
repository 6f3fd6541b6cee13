import { Counter } from 'prom-client';
import { addMasterKeyRoutes } from '../api/devices/master-key-routes.ts';
import { addKeyRoutes, addRegistrationRoutes } from '../api/devices/routes.ts';
import { addEventRoutes } from '../api/events/routes.ts';
import { BrokerLocator } from '../core/devices/broker-address.ts';
import { Bundles } from '../core/devices/bundles.ts';
import { DeviceKeys } from '../core/devices/device-keys.ts';
import { Enrolment } from '../core/devices/enrolment.ts';
import { Registry } from '../core/devices/registry.ts';
import { addUpkeep } from '../core/devices/upkeep.ts';
import { SecurityEvents } from '../core/events/events.ts';
import { forgetEvents, groupsOf } from '../core/events/record.ts';
import { Keyring } from '../core/keys/keyring.ts';
import { masterKeySource } from '../core/keys/master-key.ts';
import type { Secrets } from '../core/keys/wrapping.ts';
import { things } from '../core/twins/record.ts';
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
  readonly deviceKeys: DeviceKeys;
  readonly events: SecurityEvents;
}

export async function addDevices(parts: Core & Access & Twins): Promise<Devices> {
  const { app, settings, data, vault, guard, certificates } = parts;
  const secrets = await Keyring.open(vault, masterKeySource(settings));
  const registry = new Registry(vault, secrets);
  const brokerAddress = new BrokerLocator(settings);
  const bundles = new Bundles(settings, brokerAddress, certificates?.authority);
  const enrolment = new Enrolment({ data, vault, secrets, bundles });
  const deviceKeys = new DeviceKeys({ vault, guard, secrets, bundles, brokerAddress });
  const events = addEvents(parts);

  addUpkeep(parts);
  addMasterKeyRoutes(app, secrets);
  addRegistrationRoutes(app, { data, enrolment, brokerAddress });
  addKeyRoutes(app, deviceKeys);
  return { secrets, registry, brokerAddress, bundles, enrolment, deviceKeys, events };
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
