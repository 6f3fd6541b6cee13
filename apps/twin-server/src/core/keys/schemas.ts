import { type Static, Type } from 'typebox';

/** For admins: `GET /api/fleet/master-key`, and the answer to `POST /api/fleet/master-key/change`. */
export const MasterKeyStatus = Type.Object({
  source: Type.Enum(['file', 'variable']),
  fingerprint: Type.String({ description: 'Names the key without giving it away.' }),
  changedAt: Type.Number(),
  canChange: Type.Boolean({
    description: 'False when the key comes from the variable and TWINSEAL_NEXT_MASTER_KEY holds no new one.',
  }),
});
export type MasterKeyStatus = Static<typeof MasterKeyStatus>;
