import type { LogLedger } from '@twinseal/envelope';
import { largeRecords, type Transaction } from '../../storage/contract/collection.ts';

/** How much of each device's log of readings has arrived, by thing id. */
export const logLedgers = largeRecords<LogLedger>('log-ledgers', { isFrequent: (change) => change !== null });

export function forgetLogLedger(transaction: Transaction, thingId: string): void {
  if (transaction.get(logLedgers, thingId)) transaction.write(logLedgers, thingId, null);
}
