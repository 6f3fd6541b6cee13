import { type Command, InvalidArgumentError } from 'commander';
import { EXIT } from '../../base/cli/failure.ts';
import { print, printable } from '../../base/cli/output.ts';
import type { Verdict } from './verify/verify.ts';

/** It takes a fingerprint as it is copied from a page: in groups, and in either case. */
function parseFingerprint(text: string): string {
  const digits = text.toLowerCase().replace(/^\s*sha-?256|[\s:]/g, '');
  if (/^[0-9a-f]{64}$/.test(digits)) return digits;
  throw new InvalidArgumentError('A fingerprint has 64 hex digits.');
}

function describe({ problems, signer, about }: Verdict, isPinned: boolean): string[] {
  const signed = signer ? [`Signer: ${signer}`] : [];
  if (problems.length > 0 || !about)
    return ['NOT VERIFIED', ...problems.map((problem) => `  ${problem}`), ...signed];
  return [
    `Verified: ${about.site}, from ${about.from} to ${about.to}`,
    `Made at ${about.madeAt} for ${about.madeBy}.`,
    `All ${about.files} files are as they were signed, and the daily figures follow from the ${about.readings} readings.`,
    ...signed,
    isPinned
      ? 'That is the signer you named.'
      : 'Anyone can sign with a key of their own. Compare this with the fingerprint that the server shows, or pin it with --signer.',
    "The signature shows what the server stated. It does not prove what a device measured: the server holds the devices' keys.",
  ];
}

export function addReportCommands(program: Command): void {
  program
    .command('report')
    .description('check a signed report')
    .command('verify <file>')
    .description('check the signature, the files and the daily figures of a report; it needs no server')
    .option('--signer <fingerprint>', 'accept only a report that this key has signed', parseFingerprint)
    .option('--json', 'print the result as JSON')
    .action(async (file: string, options: { signer?: string; json?: boolean }) => {
      const { verifyReport } = await import('./verify/verify.ts');
      const verdict = await verifyReport(file, options.signer);
      const verified = verdict.problems.length === 0;
      print(
        options,
        { verified, ...verdict },
        describe(verdict, options.signer !== undefined)
          .map(printable)
          .join('\n'),
      );
      if (!verified) process.exitCode = EXIT.failed;
    });
}
