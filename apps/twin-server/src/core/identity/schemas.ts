import { type Static, Type } from 'typebox';
import { PASSWORD_LENGTH } from '../../base/settings/password-length.ts';

export const Role = Type.Enum(['viewer', 'operator', 'admin']);
export type Role = Static<typeof Role>;

const UserName = Type.String({
  pattern: '^[A-Za-z0-9_][A-Za-z0-9_.@+-]{0,63}$',
  description: 'Up to 64 letters (A to Z), digits and _ . @ + -, starting with a letter, a digit or _.',
});
const Password = Type.String({ minLength: PASSWORD_LENGTH.least, maxLength: PASSWORD_LENGTH.most });
const WholeFleet = Type.Boolean({
  description:
    'Whether the user carries the policy subject `role:ROLE`, which reaches every registered device. Otherwise only policies that name `local:NAME` apply.',
});
const Vendor = Type.Boolean({
  description:
    'An outsider, with the role viewer and no reach of their own. They read and write only what is granted to them by name, and can create nothing.',
});
const closed = { additionalProperties: false };

export const User = Type.Object({
  name: UserName,
  subject: Type.String(),
  role: Role,
  wholeFleet: WholeFleet,
  vendor: Vendor,
  weakPassword: Type.Optional(Type.Boolean({ description: 'True if the password is easy to guess.' })),
  company: Type.Optional(
    Type.Object(
      {
        subjects: Type.Array(Type.String(), {
          description: 'Further policy subjects: their own and their groups.',
        }),
        roleFromGroups: Type.Boolean(),
      },
      { description: 'Set for a user of the company login, who has no password here.' },
    ),
  ),
  createdAt: Type.Integer(),
});
export type User = Static<typeof User>;

export const UserList = Type.Object({ items: Type.Array(User) });
export type UserList = Static<typeof UserList>;

export const NewUser = Type.Object(
  {
    name: UserName,
    password: Password,
    role: Type.Optional(Role),
    wholeFleet: Type.Optional(WholeFleet),
    vendor: Type.Optional(Vendor),
  },
  closed,
);
export type NewUser = Static<typeof NewUser>;

export const UserChange = Type.Partial(Type.Omit(NewUser, ['name']), closed);
export type UserChange = Static<typeof UserChange>;

export const Login = Type.Object({
  name: Type.String({ maxLength: 256 }),
  password: Type.String({ maxLength: PASSWORD_LENGTH.most }),
});
export type Login = Static<typeof Login>;

export const PasswordChange = Type.Object({ current: Login.properties.password, password: Password }, closed);
export type PasswordChange = Static<typeof PasswordChange>;

export const Me = Type.Object({
  ...User.properties,
  server: Type.Object({
    version: Type.String(),
    minPasswordLength: Type.Integer(),
    mapTileUrl: Type.Optional(Type.String()),
    mapAttribution: Type.Optional(Type.String()),
  }),
});
export type Me = Static<typeof Me>;

export const LoginState = Type.Object({
  me: Type.Union([Me, Type.Null()]),
  companyLogin: Type.Optional(Type.Boolean({ description: 'True if the server offers it.' })),
});
export type LoginState = Static<typeof LoginState>;

const TokenLabel = Type.String({ minLength: 1, maxLength: 100 });

export const Token = Type.Object({
  id: Type.String(),
  user: UserName,
  label: TokenLabel,
  createdAt: Type.Integer(),
  expiresAt: Type.Optional(Type.Integer()),
});
export type Token = Static<typeof Token>;

export const TokenList = Type.Object({ items: Type.Array(Token) });
export type TokenList = Static<typeof TokenList>;

export const NewToken = Type.Object(
  {
    label: TokenLabel,
    expiresAt: Type.Optional(Type.Integer({ maximum: 8.64e15 })),
    user: Type.Optional(Type.String({ description: 'An admin may make a token for another user.' })),
  },
  closed,
);
export type NewToken = Static<typeof NewToken>;

export const IssuedToken = Type.Object({
  ...Token.properties,
  token: Type.String({ description: 'For `Authorization: Bearer`. It is shown this once.' }),
});
export type IssuedToken = Static<typeof IssuedToken>;
