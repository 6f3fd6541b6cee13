export { admitBacklog, type BacklogAdmission, type LogLedger, withBoot } from './ledger.ts';
export { BACKLOG, type BacklogMessage, readBacklog } from './messages.ts';
export type { LogEntry, LogHead, LogStorage, StoredLog } from './reading-log.ts';
