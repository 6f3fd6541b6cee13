import { type Static, Type } from 'typebox';
import { OrNull } from '../../base/json/or-null.ts';
import { KeyBundle, Registration } from '../../core/devices/schemas.ts';

const strict = { additionalProperties: false } as const;
const { suite, brokerUrl, simulated: _, ...particulars } = Registration.properties;

export const LabelParams = Type.Object({ handle: Type.String() });

export const LabelRequest = Type.Object(
  {
    publicKey: Type.String({
      pattern: '^[0-9a-f]{64}$',
      description: "The board's X25519 public key, as 64 lower-case hex digits.",
    }),
    code: Type.String({
      pattern: '^[0-9A-Z]{4}(-[0-9A-Z]{4}){2}$',
      description: 'Three groups of four random capitals or digits, joined by dashes.',
    }),
    suite,
    brokerUrl,
  },
  strict,
);
export type LabelRequest = Static<typeof LabelRequest>;

/** What a board needs to derive its key and reach the broker. It holds no key. */
export const Enrolment = Type.Object({
  handle: Type.String(),
  suite: KeyBundle.properties.suite,
  serverPublic: Type.String(),
  broker: KeyBundle.properties.broker,
  /** The server's --public-url. */
  dashboardUrl: OrNull(Type.String()),
});
export type Enrolment = Static<typeof Enrolment>;

/** Newest first. */
export const LabelList = Type.Object({
  items: Type.Array(Type.Object({ handle: Type.String(), labelledAt: Type.Number() })),
});
export type LabelList = Static<typeof LabelList>;

export const Claim = Type.Object(
  { code: Type.String({ minLength: 1, maxLength: 64 }), ...particulars },
  strict,
);
export type Claim = Static<typeof Claim>;

export const Claimed = Type.Object({ thingId: Type.String(), handle: Type.String() });
export type Claimed = Static<typeof Claimed>;
