import { Argument, type Command } from 'commander';
import { Client, type ClientOptions, withClientOptions } from '../../base/cli/client.ts';
import { findNamed } from '../../base/cli/named.ts';
import { print, printable, table, timeOf } from '../../base/cli/output.ts';
import type { ChannelList, NewChannel } from '../../outbound/channels/schemas.ts';
import type { Attempt, Deliveries, LoggedAttempt } from '../../outbound/outbox/schemas.ts';

const CHANNELS = '/api/fleet/channels';

interface AddOptions extends ClientOptions {
  readonly to?: string[];
  readonly address?: string;
  readonly serviceToken?: string;
  readonly chat?: string;
}

async function callOn<Answer>(
  options: ClientOptions,
  name: string,
  method: string,
  rest = '',
): Promise<Answer> {
  const client = new Client(options);
  const { id } = await findNamed(client, CHANNELS, 'channel', name);
  return client.call<Answer>(method, `${CHANNELS}/${id}${rest}`);
}

function attemptTable(attempts: LoggedAttempt[]): string {
  const rows = attempts.map(({ at, outcome, summary }) => [timeOf(at), outcome, summary]);
  return table(['TIME', 'OUTCOME', 'MESSAGE'], rows);
}

export function addChannelCommands(program: Command): void {
  const channels = program.command('channel').description('say where alerts go: mail, chats and webhooks');
  const command = (usage: string, about: string): Command =>
    withClientOptions(channels.command(usage)).description(about);

  command('list', 'list channels').action(async (options: ClientOptions) => {
    const list = await new Client(options).call<ChannelList>('GET', CHANNELS);
    const rows = list.items.map((each) => [
      each.name,
      each.kind,
      each.waiting,
      each.deadLetters,
      each.lastAttempt?.outcome,
      each.id,
    ]);
    const listed = table(['CHANNEL', 'KIND', 'WAITING', 'DEAD', 'LAST ATTEMPT', 'ID'], rows);
    print(options, list, rows.length > 0 ? listed : 'No channels yet. Add one with: twinseal channel add');
  });
  command('add', 'add a channel')
    .addArgument(new Argument('<kind>', 'email, slack, teams, telegram, ntfy or webhook'))
    .argument('<name>')
    .option('--to <addresses...>', 'for email: who gets it')
    .option('--address <url>', "the webhook's address, or that of an ntfy topic")
    .option('--service-token <token>', "a Telegram bot's token, or an access token for ntfy")
    .option('--chat <id>', 'the Telegram chat')
    .action(async (kind: string, name: string, options: AddOptions) => {
      const { to, address: url, serviceToken: token, chat: chatId } = options;
      const body = { kind, name, to, url, token, chatId };
      const added = await new Client(options).call<NewChannel>('POST', CHANNELS, body);
      const secret = added.secret ? `\nIts signing secret is shown only this once: ${added.secret}` : '';
      print(options, added, `Added the channel ${printable(name)}.${secret}`);
    });
  command('test <channel>', 'send a test message').action(async (name: string, options: ClientOptions) => {
    const attempt = await callOn<Attempt>(options, name, 'POST', '/test');
    print(
      options,
      attempt,
      `${attempt.delivered ? 'Delivered' : 'Not delivered'}. ${printable(attempt.outcome)}`,
    );
    if (!attempt.delivered) process.exitCode = 1;
  });
  command('log <channel>', 'show the last attempts and the dead letters').action(
    async (name: string, options: ClientOptions) => {
      const log = await callOn<Deliveries>(options, name, 'GET', '/deliveries');
      const dead = log.deadLetters.length > 0 ? `\n\nDead letters:\n${attemptTable(log.deadLetters)}` : '';
      print(
        options,
        log,
        log.attempts.length > 0 ? attemptTable(log.attempts) + dead : 'Nothing was sent yet.',
      );
    },
  );
  command('retry <channel>', 'send what waits now, and the dead letters again').action(
    async (name: string, options: ClientOptions) => {
      const answer = await callOn<{ count: number }>(options, name, 'POST', '/retry');
      print(options, answer, `Dead letters queued again: ${answer.count}`);
    },
  );
  command('delete <channel>', 'delete a channel').action(async (name: string, options: ClientOptions) => {
    await callOn(options, name, 'DELETE');
    print(options, { deleted: name }, `Deleted the channel ${printable(name)}.`);
  });
}
