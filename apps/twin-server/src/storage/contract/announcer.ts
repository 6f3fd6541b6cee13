import type { StoreName } from './database.ts';

/** How servers that share a database hear of each other. */
export interface Announcer {
  /** Calls `listener` soon after any server appends to that store's journal. */
  onAppend(store: StoreName, listener: () => void): void;
  /** Best effort, in order, to every other server. */
  broadcast(text: string): void;
  onBroadcast(listener: (text: string) => void): void;
  /** Notes by the database's clock that `server` lives, and lists those heard within `withinMs`. */
  heartbeat(server: string, withinMs: number): Promise<string[]>;
  leave(server: string): Promise<void>;
}
