import type { LogLedger } from '@twinseal/envelope';
import { largeRecords, type Transaction } from '../../storage/contract/collection.ts';

export interface Delivery extends LogLedger {
  /** The run and the time of the last reading that came from the log. */
  readonly latest?: { readonly run: number; readonly takenAt: number } | undefined;
}

/** How much of each device's log of readings has arrived, by thing id. */
export const logLedgers = largeRecords<Delivery>('log-ledgers', { isFrequent: (change) => change !== null });

export function forgetLogLedger(transaction: Transaction, thingId: string): void {
  if (transaction.get(logLedgers, thingId)) transaction.write(logLedgers, thingId, null);
}
