import { downTopic, groupTopic, upTopic } from '@twinseal/envelope';
import type { Registry } from '../../core/devices/registry.ts';
import type { SecurityEvents } from '../../core/events/events.ts';
import type { BrokerRules } from '../broker/transport.ts';
import type { Dealer } from '../groups/dealer.ts';
import { hasPassword, type LegacyDevices } from '../legacy/devices.ts';

const LOGIN_FAULTS = {
  'auth-failure': 'with the wrong password',
  revoked: 'with a login that is revoked',
  'unknown-device': 'with a user name that no device has',
};

interface Parts {
  readonly registry: Registry;
  readonly events: SecurityEvents;
  readonly dealer: Dealer;
  readonly legacy: LegacyDevices;
}

/** On the embedded broker a device's user name is its handle. It reaches its own topics and its groups'. */
export function brokerRules(prefix: string, { registry, events, dealer, legacy }: Parts): BrokerRules {
  const isMember = (handle: string, topic: string): boolean =>
    dealer.groupsOf(handle).some(({ groupId }) => topic === groupTopic(prefix, groupId));
  const uplinkOf = (handle: string): string => legacy.byHandle(handle)?.topic ?? upTopic(prefix, handle);
  const deviceOf = (handle = '') => registry.byHandle(handle) ?? legacy.byHandle(handle);

  function outcomeOf(username: string, password: string): 'accepted' | keyof typeof LOGIN_FAULTS {
    const old = legacy.byHandle(username);
    if (old) return hasPassword(old, password) ? 'accepted' : 'auth-failure';
    return registry.checkLogin(username, Buffer.from(password)).outcome;
  }

  return {
    logIn(username, password, address) {
      const outcome = outcomeOf(username, password);
      if (outcome === 'accepted') return uplinkOf(username);
      events.report(
        outcome,
        deviceOf(username),
        `${address} tried to log in to the broker ${LOGIN_FAULTS[outcome]}.`,
      );
      return undefined;
    },
    onPublish(username, topic) {
      if (topic === uplinkOf(username) || isMember(username, topic)) return 'allow';
      // A device that has just been taken out of a group may not know yet.
      return topic.startsWith(groupTopic(prefix, '')) ? 'discard' : 'deny';
    },
    mayRead(username, topic) {
      const old = legacy.byHandle(username);
      if (old) return topic === old.commandTopic;
      return (
        topic === downTopic(prefix, username) ||
        topic === upTopic(prefix, username) ||
        isMember(username, topic)
      );
    },
    misbehaved: (username, kind, detail) => events.report(kind, deviceOf(username), detail),
  };
}
