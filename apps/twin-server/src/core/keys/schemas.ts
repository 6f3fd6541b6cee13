/** For admins: `GET /api/fleet/master-key`, and the answer to `POST /api/fleet/master-key/change`. */
export interface MasterKeyStatus {
  source: 'file' | 'variable';
  /** Names the key without giving it away. */
  fingerprint: string;
  changedAt: number;
  /** False when the key comes from the variable and TWINSEAL_NEXT_MASTER_KEY holds no new one. */
  canChange: boolean;
}
