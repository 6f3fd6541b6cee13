import type { Command } from 'commander';
import { Client, type ClientOptions, withClientOptions } from '../../base/cli/client.ts';
import { print } from '../../base/cli/output.ts';
import type { DrillAttack, DrillReport } from './schemas.ts';

function describe({
  attack,
  description,
  topic,
  hex,
  refused,
  refusedBy,
  verdict,
  explanation,
  before,
  after,
}: DrillAttack): string {
  return [
    `${attack}: ${refused ? `refused by the ${refusedBy}` : 'NOT REFUSED'} (${verdict})`,
    `  ${description}`,
    `  The broker saw, on ${topic}:`,
    `    ${hex}`,
    `  ${explanation}`,
    `  The twin was at revision ${before.revision} before, and at ${after.revision} after.`,
  ].join('\n');
}

export function addDrillCommands(program: Command): void {
  withClientOptions(program.command('drill'))
    .description('attack a throwaway device through the broker, and show how each attack is refused')
    .action(async (options: ClientOptions) => {
      const client = new Client(options);
      console.error('Running the drill; it takes about 11 s.');
      const report = await client.call<DrillReport>('POST', '/api/fleet/drill');
      const { honest, attacks, stillWorks, passed } = report;
      const paragraphs = [
        `The device sent ${JSON.stringify(honest.plaintext)}, and the broker saw:\n    ${honest.hex}`,
        ...attacks.map(describe),
        `${passed ? 'Passed' : 'FAILED'}. The device ${stillWorks ? 'went on working' : 'stopped working'}, and has been removed.`,
      ];
      print(options, report, paragraphs.join('\n\n'));
      if (!passed) process.exitCode = 1;
    });
}
