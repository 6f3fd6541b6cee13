import type { AedesOptions, Client } from 'aedes';
import type { Accounts } from './accounts.ts';
import type { Connection } from './connection.ts';
import type { BrokerRules, Receiver } from './transport.ts';

/** aedes cannot drop a message quietly, so it goes to a topic that no login may read. */
const NOWHERE = '$discarded';
const OFF_TOPIC = 'Its broker login published on a topic that is not meant for it.';

const connectionOf = (client: Client): Connection => client.conn as Connection;

/** Makes aedes follow the rules, and keep no retained message, will or offline queue. */
export function aedesHooks(rules: BrokerRules, accounts: Accounts, receiver: Receiver): AedesOptions {
  return {
    preConnect(client, packet, done) {
      if (packet.keepalive) connectionOf(client).allowedSilence = packet.keepalive * 1500;
      // Client ids are scoped to the login, so that nobody can take over another's connection.
      if (packet.clientId !== '') packet.clientId = `${packet.username}/${packet.clientId}`;
      Object.assign(packet, { keepalive: 0, clean: true, will: undefined });
      done(null, true);
    },

    async authenticate(client, username = '', password, done) {
      const connection = connectionOf(client);
      // Without its database the server cannot tell a wrong login, so it hangs up and the device tries again.
      await rules.prepare?.(username).catch(() => connection.destroy());
      if (connection.destroyed) return done(null, false);
      const uplink = rules.logIn(username, password?.toString() ?? '', connection.address);
      if (uplink !== undefined) accounts.admit(connection, username, uplink);
      done(null, uplink !== undefined);
    },

    authorizePublish(client, packet, done) {
      const { username, shortcut } = client ? connectionOf(client) : {};
      const verdict = username === undefined ? 'deny' : rules.onPublish(username, packet.topic);
      if (username === undefined || verdict === 'deny') {
        rules.misbehaved(username, 'denied', OFF_TOPIC);
        return done(new Error(OFF_TOPIC));
      }
      const passes = verdict === 'allow' && (packet.topic === shortcut?.topic || accounts.mayRelay(username));
      if (!passes) packet.topic = NOWHERE;
      packet.retain = false;
      done(null);
    },

    authorizeSubscribe(client, subscription, done) {
      const { username, shortcut } = connectionOf(client);
      const allowed = username !== undefined && rules.mayRead(username, subscription.topic);
      if (allowed && subscription.topic === shortcut?.topic) shortcut.open = false;
      done(null, allowed ? subscription : null);
    },

    authorizeForward(client, packet) {
      return rules.mayRead(connectionOf(client).username ?? '', packet.topic) ? packet : null;
    },

    /** Uplinks come this way only when they could not take the shortcut. */
    published({ topic, payload }, client, done) {
      const isUplink = client && topic === connectionOf(client).shortcut?.topic;
      if (isUplink && typeof payload !== 'string') receiver.receive(topic, payload);
      done();
    },
  };
}
