import { log, type Transaction } from '../../storage/contract/collection.ts';
import type { AuditEntry } from './schemas.ts';

export const auditLog = log<AuditEntry>('audit');
export const AUDIT_KEY = 'all';

/**
 * Adds an entry that commits or fails with the act it describes. Both stores hold a part of the log,
 * so either's transaction will do. An entry must not hold a secret.
 */
export function record(transaction: Transaction, entry: AuditEntry): void {
  transaction.write(auditLog, AUDIT_KEY, entry);
}
