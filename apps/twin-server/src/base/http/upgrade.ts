import { IncomingMessage } from 'node:http';

/**
 * Once a server takes WebSockets, Node hands it the bare socket of every request with an `Upgrade`
 * header, body unread. Java's client and `curl --http2` offer `h2c` on ordinary requests, so this
 * request class declines every upgrade but the one to WebSocket.
 */
export class WebSocketOnlyUpgrades extends IncomingMessage {
  // Node assigns `upgrade` in its constructor, before a real field would exist.
  declare offersUpgrade: boolean | null;

  get upgrade(): boolean {
    return this.offersUpgrade === true && this.headers.upgrade?.toLowerCase() === 'websocket';
  }

  set upgrade(offered: boolean | null) {
    this.offersUpgrade = offered;
  }
}
