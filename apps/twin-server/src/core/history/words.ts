import type { GapCause } from './schemas.ts';

/** For charts and reports. */
export const GAP_WORDS: Record<GapCause, { readonly name: string; readonly meaning: string }> = {
  lost: {
    name: 'Lost',
    meaning: 'The device took readings and dropped them before they arrived, as from a full log.',
  },
  'power-off': {
    name: 'Power off',
    meaning: 'The device started anew at the end of it, after a power cut or a restart.',
  },
  fault: { name: 'Sensor fault', meaning: 'The device reported that its sensor gave no value.' },
  refused: {
    name: 'Refused',
    meaning: 'Readings arrived, and were not valid or not allowed by the policy.',
  },
  silent: { name: 'Silent', meaning: 'No value came for much longer than usual, and no reason is known.' },
  undelivered: {
    name: 'Not yet delivered',
    meaning: 'The device holds readings in its log, and is still sending them.',
  },
};
