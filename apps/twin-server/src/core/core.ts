import type { Certificates } from '../base/tls/certificates.ts';
import type { Foundation } from '../storage/foundation.ts';
import { ChangeFeed } from './changes/feed.ts';
import { BrokerLocator } from './devices/broker-address.ts';
import { Bundles } from './devices/bundles.ts';
import { DeviceKeys } from './devices/device-keys.ts';
import { Enrolment } from './devices/enrolment.ts';
import { Owners } from './devices/owners.ts';
import { purgeDeleted } from './devices/purge.ts';
import { Registry } from './devices/registry.ts';
import { deviceForgetter } from './devices/removed-users.ts';
import { Residents } from './devices/residents.ts';
import { revokeOnDeletion, scheduleUpkeep } from './devices/upkeep.ts';
import { applyQuotaSettings, quotaForgetter } from './entities/quota.ts';
import type { SecurityEvents } from './events/events.ts';
import { startSecurityEvents } from './events/upkeep.ts';
import { Fleet } from './fleet/fleet.ts';
import type { Principal } from './identity/principal.ts';
import { Shares } from './identity/shares.ts';
import { Users } from './identity/users.ts';
import { Keyring } from './keys/keyring.ts';
import { masterKeySource } from './keys/master-key.ts';
import { Expiries } from './policies/expiry.ts';
import { Policies } from './policies/policies.ts';
import { policyForgetter } from './policies/removed-users.ts';
import { Restores } from './restores/restores.ts';
import { Retention } from './retention/retention.ts';
import { Search } from './search/search.ts';
import { Walker } from './search/walker.ts';
import { Connections } from './streams/connections.ts';
import { Deletion } from './twins/deletion.ts';
import { Guard } from './twins/guard.ts';
import { findThing } from './twins/record.ts';
import { Things } from './twins/things.ts';

const PURGE_MS = 60_000;

/** What the core layer offers to those above it. */
export interface Core {
  readonly retention: Retention;
  readonly users: Users;
  readonly shares: Shares;
  readonly things: Things;
  readonly policies: Policies;
  readonly expiries: Expiries;
  readonly deletion: Deletion;
  readonly changes: ChangeFeed;
  readonly search: Search;
  readonly fleet: Fleet;
  readonly connections: Connections;
  readonly events: SecurityEvents;
  readonly secrets: Keyring;
  readonly registry: Registry;
  readonly residents: Residents;
  readonly restores: Restores;
  readonly brokerAddress: BrokerLocator;
  readonly bundles: Bundles;
  readonly enrolment: Enrolment;
  readonly deviceKeys: DeviceKeys;
}

export async function openCore(
  foundation: Foundation,
  certificates: Certificates | undefined,
): Promise<Core> {
  const { settings, data, vault, lifecycle } = foundation;
  const retention = await Retention.open(foundation);
  const changes = new ChangeFeed(foundation, lifecycle.onError);
  const restores = new Restores(foundation);
  const deletion = new Deletion(data);
  const walker = new Walker(data, changes);
  const search = new Search(data, walker);
  const expiries = new Expiries(foundation, changes, retention);
  const connections = new Connections(foundation);
  const secrets = await Keyring.open(vault, masterKeySource(settings));
  const brokerAddress = new BrokerLocator(settings);
  const bundles = new Bundles(settings, brokerAddress, certificates?.authority);

  await applyQuotaSettings(data, settings).catch(lifecycle.onError);
  const users = new Users(foundation, settings.minPasswordLength);
  const shares = new Shares(settings);

  users.onRemoval(policyForgetter);
  users.onRemoval(deviceForgetter);
  users.onRemoval(quotaForgetter);
  lifecycle.add({ start: () => users.finishRemovals() });
  revokeOnDeletion(vault, deletion);
  scheduleUpkeep(foundation, changes, restores, retention);
  lifecycle.every(PURGE_MS, () => foundation.cluster.leads && purgeDeleted({ ...foundation, retention }));
  expiries.onEnd((subject) => {
    const seesNone = async (user: Principal, thingIds?: readonly string[]): Promise<boolean> =>
      thingIds
        ? data.read((reader) => !thingIds.some((id) => new Guard(reader).sees(user, findThing(reader, id))))
        : (await search.count({ actor: user })) === 0;
    connections.endFor(subject, seesNone).catch(lifecycle.onError);
  });
  lifecycle.add({ start: () => void walker.warmUp().catch(lifecycle.onError) });

  return {
    retention,
    users,
    shares,
    things: new Things(data, deletion, shares),
    policies: new Policies(data, shares),
    expiries,
    deletion,
    changes,
    search,
    fleet: new Fleet(data, walker),
    connections,
    events: startSecurityEvents(foundation, changes, retention),
    secrets,
    registry: new Registry(vault, secrets),
    residents: new Residents({ ...foundation, changes, secrets }),
    restores,
    brokerAddress,
    bundles,
    enrolment: new Enrolment({ data, vault, secrets, bundles, deletion }),
    deviceKeys: new DeviceKeys({ vault, owners: new Owners(foundation), secrets, bundles, brokerAddress }),
  };
}
