import { type Command, InvalidArgumentError } from 'commander';
import { Client, type ClientOptions, withClientOptions } from '../../base/cli/client.ts';
import { print, table, timeOf } from '../../base/cli/output.ts';
import { clock } from '../../base/time/clock.ts';
import type { IssuedToken, TokenList } from '../../core/identity/schemas.ts';

const TOKENS = '/api/fleet/tokens';

function parseDays(text: string): number {
  if (!(Number(text) > 0 && Number(text) <= 36500)) throw new InvalidArgumentError('Give up to 36500 days.');
  return Number(text);
}

export function addTokenCommands(program: Command): void {
  const token = program.command('token').description('list, make and revoke API tokens');

  withClientOptions(token.command('list'))
    .description("list your tokens, or as an admin everyone's")
    .action(async (options: ClientOptions) => {
      const list = await new Client(options).call<TokenList>('GET', TOKENS);
      const rows = list.items.map((one) => [
        one.id,
        one.user,
        one.label,
        timeOf(one.createdAt),
        timeOf(one.expiresAt),
      ]);
      print(options, list, table(['ID', 'USER', 'LABEL', 'CREATED', 'EXPIRES'], rows));
    });

  withClientOptions(token.command('create <label>'))
    .description('make a token and print it, this once')
    .option('--days <days>', 'let it expire after so many days', parseDays)
    .option('--for <name>', 'as an admin, make it for another user')
    .action(async (label: string, options: ClientOptions & { days?: number; for?: string }) => {
      const expiresAt = options.days && Math.round(clock.now() + options.days * 86_400_000);
      const issued = await new Client(options).call<IssuedToken>('POST', TOKENS, {
        label,
        expiresAt,
        user: options.for,
      });
      print(options, issued, issued.token);
    });

  withClientOptions(token.command('revoke <id>'))
    .description('revoke a token, and end its open streams')
    .action(async (id: string, options: ClientOptions) => {
      await new Client(options).call('DELETE', `${TOKENS}/${encodeURIComponent(id)}`);
      print(options, { revoked: id }, `Revoked ${id}.`);
    });
}
