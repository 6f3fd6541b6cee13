import { CommanderError } from 'commander';
import { ApiError, SetupError } from '../errors.ts';
import { UnreachableError } from './client.ts';
import { printable } from './output.ts';

export const EXIT = { failed: 1, usage: 2, unreachable: 3, denied: 4, notFound: 5 } as const;

export const EXIT_HELP = `
Exit codes:
  0 done, ${EXIT.failed} failed, ${EXIT.usage} wrong usage, ${EXIT.unreachable} server not reached, ${EXIT.denied} not allowed, ${EXIT.notFound} not found`;

function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && 'syscall' in error;
}

/** Says what went wrong and gives the exit code. Only a fault of our own shows a stack. */
export function reportFailure(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage;
  if (error instanceof ApiError) {
    console.error(printable(`twinseal: ${error.message} ${error.description ?? ''}`.trimEnd()));
    if (error.status === 401 || error.status === 403) return EXIT.denied;
    return error.status === 404 ? EXIT.notFound : EXIT.failed;
  }
  console.error('twinseal:', error instanceof SetupError || isSystemError(error) ? error.message : error);
  return error instanceof UnreachableError ? EXIT.unreachable : EXIT.failed;
}
