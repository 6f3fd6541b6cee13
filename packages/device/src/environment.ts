import { randomBytes } from 'node:crypto';
import type { Environment } from '@twinseal/envelope';

const JUMP_MS = 2000;

export const nodeEnvironment: Environment = { monotonic: () => performance.now(), random: randomBytes };

/**
 * Node's monotonic clock stands still while the computer is suspended, which would stretch a command's
 * deadline. The wall clock does not, so the gap between the two gives a suspension away.
 */
export class ClockWatch {
  #gap = Date.now() - performance.now();

  hasJumped(): boolean {
    const before = this.#gap;
    this.#gap = Date.now() - performance.now();
    return this.#gap - before > JUMP_MS;
  }
}
