import { downTopic, upTopic } from '@twinseal/envelope';
import type { BrokerRules } from '../broker/embedded.ts';
import type { Registry } from '../devices/registry.ts';
import type { SecurityEvents } from '../events/events.ts';

const LOGIN_FAULTS = {
  'auth-failure': 'with the wrong password',
  revoked: 'with a login that is revoked',
  'unknown-device': 'with a user name that no device has',
};

/** On the embedded broker a device's user name is its handle, and it reaches its own topics only. */
export function deviceRules(prefix: string, registry: Registry, events: SecurityEvents): BrokerRules {
  return {
    logIn(username, password, address) {
      const { outcome, device } = registry.checkLogin(username, Buffer.from(password));
      if (outcome === 'accepted') return upTopic(prefix, username);
      events.report(outcome, device, `${address} tried to log in to the broker ${LOGIN_FAULTS[outcome]}.`);
      return undefined;
    },
    mayPublish: (username, topic) => topic === upTopic(prefix, username),
    mayRead: (username, topic) =>
      topic === downTopic(prefix, username) || topic === upTopic(prefix, username),
    misbehaved: (username, kind, detail) => events.report(kind, registry.byHandle(username ?? ''), detail),
  };
}
