#!/usr/bin/env node
import { EXIT_HELP, reportFailure } from '../base/cli/failure.ts';
import { createProgram } from './program.ts';

// A reader such as `head` may leave before we have said everything.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

createProgram()
  .addHelpText('after', EXIT_HELP)
  .parseAsync()
  .catch((error: unknown) => {
    const code = reportFailure(error);
    process.stderr.write('', () => process.exit(code));
  });
