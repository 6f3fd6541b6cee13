import type { SecurityEvents } from '../../core/events/events.ts';
import type { BrokerRules } from '../broker/transport.ts';
import type { Bindings } from './bindings.ts';

const LOGIN_FAULTS = {
  'auth-failure': 'with the wrong password',
  revoked: 'with a login that is revoked',
  'unknown-device': 'with a user name that no device has',
};

/** The embedded broker asks each device's binding, and what it refuses becomes a security event. */
export function brokerRules(bindings: Bindings, events: SecurityEvents): BrokerRules {
  return {
    prepare: (username) => bindings.load(username),
    logIn(username, password, address) {
      const login = bindings.login(username);
      const outcome = login?.check(password) ?? 'unknown-device';
      if (outcome === 'accepted') return login?.uplink;
      events.report(outcome, login, `${address} tried to log in to the broker ${LOGIN_FAULTS[outcome]}.`);
      return undefined;
    },
    onPublish(username, topic) {
      const login = bindings.login(username);
      return topic === login?.uplink ? 'allow' : (login?.onPublish(topic) ?? 'deny');
    },
    mayRead: (username, topic) => bindings.login(username)?.mayRead(topic) ?? false,
    misbehaved: (username, kind, detail) => events.report(kind, bindings.login(username ?? ''), detail),
  };
}
