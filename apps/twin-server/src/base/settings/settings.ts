import { SetupError } from '../errors.ts';
import { type Setting, schema } from './schema.ts';

type Schema = typeof schema;
type Parsed<Name extends keyof Schema> = ReturnType<Schema[Name]['kind']['parse']>;

export type Settings = {
  readonly [Name in keyof Schema]: Schema[Name] extends { fallback: string }
    ? NonNullable<Parsed<Name>>
    : Parsed<Name>;
};

export interface NamedSetting extends Setting<unknown> {
  readonly name: string;
  readonly flag: string;
  readonly variable: string;
}

export const allSettings: readonly NamedSetting[] = Object.entries(schema).map(([name, setting]) => ({
  ...setting,
  name,
  flag: `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`,
  variable: `TWINSEAL_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`,
}));

/** A flag beats a variable, which beats the default. Throws a SetupError that names every wrong value. */
export function readSettings(
  flags: Record<string, unknown>,
  environment: Record<string, string | undefined> = {},
): Settings {
  const values: Record<string, unknown> = {};
  const faults: string[] = [];
  for (const { name, flag, variable, kind, fallback, secret } of allSettings) {
    // An empty variable counts as unset, as compose files and env files produce them.
    const given = flags[name] ?? (environment[variable] || fallback);
    if (given === undefined) continue;
    values[name] = given === '' ? undefined : kind.parse(String(given));
    if (values[name] !== undefined) continue;
    const source = flags[name] === undefined ? variable : flag;
    faults.push(`${source} must be ${kind.expected}${secret ? '' : `, not ${JSON.stringify(given)}`}.`);
  }
  const settings = values as Settings;
  if ((settings.tlsCertFile === undefined) !== (settings.tlsKeyFile === undefined)) {
    faults.push('--tls-cert-file and --tls-key-file go together: give both or neither.');
  }
  if (settings.adminPassword && [...settings.adminPassword].length < settings.minPasswordLength) {
    faults.push(`The admin's password must have at least ${settings.minPasswordLength} characters.`);
  }
  if ((settings.oidcIssuer === undefined) !== (settings.oidcClientId === undefined)) {
    faults.push('--oidc-issuer and --oidc-client-id go together: give both or neither.');
  }
  if (settings.publicUrl && new URL(settings.publicUrl).pathname !== '/') {
    faults.push(
      '--public-url (TWINSEAL_PUBLIC_URL) cannot have a path: give the server a host name of its own.',
    );
  }
  if (faults.length > 0) throw new SetupError(faults.join('\n'));
  return { ...settings, tls: settings.tls || settings.tlsCertFile !== undefined };
}

const OTHER_VARIABLES = /^TWINSEAL_(?:URL|TOKEN|USER|PASSWORD|CA_FILE|BUNDLE_PASSPHRASE|SKIP_WEB)$/;

/** Variables that look like settings and are not: most likely misspelt. */
export function strayVariables(environment: Record<string, string | undefined>): string[] {
  const isSetting = (name: string): boolean => allSettings.some(({ variable }) => variable === name);
  return Object.keys(environment).filter(
    (name) => name.startsWith('TWINSEAL_') && !isSetting(name) && !OTHER_VARIABLES.test(name),
  );
}
