import type { Announcer } from '../contract/announcer.ts';
import type { Journal } from './journal.ts';

/** The two journals of an installation, migrated and ready. */
export interface Storage {
  readonly data: Journal;
  readonly vault: Journal;
  /** Present when other servers may share the database. */
  readonly announcer?: Announcer;
  close(): Promise<void>;
}
