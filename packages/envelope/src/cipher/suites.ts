import { createCipheriv, createDecipheriv } from 'node:crypto';
import type { SuiteName } from '../bundle.ts';
import { concat } from '../bytes.ts';
import { asconCxof, asconOpen, asconSeal, TAG_BYTES } from './ascon.ts';

/** An authenticated cipher whose nonce is a frame's counter. */
export interface Suite {
  seal(key: Uint8Array, counter: number, data: Uint8Array, plaintext: Uint8Array): Uint8Array;
  open(key: Uint8Array, counter: number, data: Uint8Array, sealed: Uint8Array): Uint8Array | undefined;
}

const asconNonce = Buffer.alloc(16);
const gcmNonce = Buffer.alloc(12);

function withCounter(nonce: Buffer, counter: number): Uint8Array {
  nonce.writeUInt32BE(counter, 8);
  return nonce;
}

export const SUITES: Record<SuiteName, Suite> = {
  'ascon-aead128': {
    seal: (key, counter, data, plaintext) =>
      asconSeal(key, withCounter(asconNonce, counter), data, plaintext),
    open: (key, counter, data, sealed) => asconOpen(key, withCounter(asconNonce, counter), data, sealed),
  },
  'aes-128-gcm': {
    seal(key, counter, data, plaintext) {
      const cipher = createCipheriv('aes-128-gcm', key, withCounter(gcmNonce, counter)).setAAD(data);
      return concat(cipher.update(plaintext), cipher.final(), cipher.getAuthTag());
    },
    open(key, counter, data, sealed) {
      if (sealed.length < TAG_BYTES) return undefined;
      const cipher = createDecipheriv('aes-128-gcm', key, withCounter(gcmNonce, counter)).setAAD(data);
      const plaintext = cipher.setAuthTag(sealed.subarray(-TAG_BYTES)).update(sealed.subarray(0, -TAG_BYTES));
      try {
        cipher.final();
        return plaintext;
      } catch {
        return undefined;
      }
    },
  },
};

type Purpose = 'hello' | 'welcome' | 'hint' | 'session' | 'rotate' | 'group' | 'stored' | 'enrol';

/** Key material for one purpose. Each purpose has inputs of fixed lengths, so joining them is safe. */
export function derive(purpose: Purpose, inputs: Uint8Array[], length = 16): Uint8Array {
  return asconCxof(Buffer.from(`twinseal/1/${purpose}`), concat(...inputs), length);
}
