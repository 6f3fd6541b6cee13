import { type Command, Option } from 'commander';
import { Client, type ClientOptions, withClientOptions } from '../../base/cli/client.ts';
import { print, table, timeOf } from '../../base/cli/output.ts';
import { readSecret } from '../../base/cli/prompt.ts';
import { generatePassword, WEAK_PASSWORD } from '../../core/identity/password.ts';
import { ROLES } from '../../core/identity/principal.ts';
import type { User, UserChange, UserList } from '../../core/identity/schemas.ts';

type Options = ClientOptions & Omit<UserChange, 'password'> & { readonly askPassword?: boolean };

const USERS = '/api/fleet/users';
const userPath = (name: string): string => `${USERS}/${encodeURIComponent(name)}`;

function userTable(users: User[]): string {
  return table(
    ['NAME', 'ROLE', 'REACH', 'CREATED'],
    users.map((user) => [
      user.name,
      user.vendor ? 'vendor' : user.role,
      user.wholeFleet ? 'whole fleet' : 'by policy',
      timeOf(user.createdAt),
    ]),
  );
}

function withRights(command: Command): Command {
  return withClientOptions(command)
    .addOption(new Option('--role <role>', 'what the user may do').choices(ROLES))
    .option('--vendor', 'an outsider, who has only what is granted to them by name')
    .option('--whole-fleet', 'reach every registered device (the default for a new user with a role)')
    .option('--no-whole-fleet', 'reach only things whose policies name the user');
}

/** Has `store` keep a new password, and shows it unless the user chose it. */
async function setPassword(options: Options, store: (password: string) => Promise<User>): Promise<void> {
  const password = options.askPassword ? await readSecret('New password: ') : generatePassword();
  const user = await store(password);
  if (user.weakPassword) console.error(`Warning: ${WEAK_PASSWORD}`);
  if (options.askPassword) print(options, user, userTable([user]));
  else print(options, { ...user, password }, `${userTable([user])}\n\nPassword: ${password}`);
}

export function addUserCommands(program: Command): void {
  const user = program.command('user').description('list, add, change and remove users');
  const askPassword = [
    '--ask-password',
    'read the new password from standard input, rather than make one',
  ] as const;

  withClientOptions(user.command('list'))
    .description('list the users')
    .action(async (options: Options) => {
      const list = await new Client(options).call<UserList>('GET', USERS);
      print(options, list, userTable(list.items));
    });

  withRights(user.command('add <name>'))
    .description('add a user, and show their password')
    .option(...askPassword)
    .action((name: string, options: Options) => {
      const client = new Client(options);
      const { role, wholeFleet, vendor } = options;
      return setPassword(options, (password) =>
        client.call('POST', USERS, { name, password, role, wholeFleet, vendor }),
      );
    });

  withRights(user.command('change <name>'))
    .description("change a user's role or reach")
    .action(async (name: string, options: Options, command: Command) => {
      const { role, wholeFleet, vendor } = options;
      if (role === undefined && wholeFleet === undefined && !vendor)
        command.error('error: give --role, --vendor or --[no-]whole-fleet');
      const changed = await new Client(options).call<User>('PATCH', userPath(name), {
        role,
        wholeFleet,
        vendor,
      });
      print(options, changed, userTable([changed]));
    });

  withClientOptions(user.command('password <name>'))
    .description('give a user a new password, and end their logins')
    .option(...askPassword)
    .action((name: string, options: Options) => {
      const client = new Client(options);
      return setPassword(options, (password) => client.call('PATCH', userPath(name), { password }));
    });

  withClientOptions(user.command('remove <name>'))
    .description('remove a user, with their logins and tokens')
    .action(async (name: string, options: Options) => {
      await new Client(options).call('DELETE', userPath(name));
      print(options, { removed: name }, `Removed ${name}.`);
    });
}
