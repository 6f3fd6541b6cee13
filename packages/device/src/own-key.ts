import { randomBytes } from 'node:crypto';
import { type Bundle, BundleError, enrolledKey, keyPairFrom } from '@twinseal/envelope';

/** The answer of `POST /api/fleet/labels`. */
export type Enrolment = Pick<Bundle, 'handle' | 'suite' | 'broker'> & { readonly serverPublic: string };

/**
 * Makes the device's key on the device. `enrol` takes the public half, in hex, to the server. What this
 * resolves with goes to `connectDevice`, and should be stored on this device alone.
 */
export async function makeOwnKey(enrol: (publicKey: string) => Promise<Enrolment>): Promise<Bundle> {
  const own = keyPairFrom(randomBytes(32));
  const { handle, suite, broker, serverPublic } = await enrol(Buffer.from(own.publicKey).toString('hex'));
  const key = enrolledKey('device', own, {
    handle,
    suite,
    serverPublic: Buffer.from(serverPublic, 'hex'),
    devicePublic: own.publicKey,
  });
  if (!key) throw new BundleError("The server's public key is not valid.");
  return {
    format: 'twinseal-bundle',
    version: 1,
    // Whoever claims the device names its thing, and the link never needs the name.
    thingId: `labelled:${handle}`,
    handle,
    suite,
    keyVersion: 1,
    key: Buffer.from(key).toString('hex'),
    broker,
  };
}
