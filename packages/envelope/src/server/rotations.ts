import { keyPairFrom, rotatedKey, sharedSecret } from '../cipher/rotation.ts';
import type { KnownDevice, OutgoingCommand, ServerHost } from './host.ts';
import type { Questions } from './questions.ts';
import type { Session } from './session.ts';

/** The server's side of a key exchange, up to the commit. The next session's confirm completes it. */
export class Rotations<Device extends KnownDevice, Outgoing extends OutgoingCommand> {
  readonly #host: ServerHost<Device, Outgoing>;
  readonly #questions: Questions<Device, Outgoing>;

  constructor(host: ServerHost<Device, Outgoing>, questions: Questions<Device, Outgoing>) {
    this.#host = host;
    this.#questions = questions;
  }

  offerIfWanted(session: Session<Outgoing>, device: Device): void {
    if (!session.profile.rotates || session.questions?.has('rotation')) return;
    if (!this.#host.wantsRotation(device)) return;
    const keyVersion =
      Math.max(device.key.version, device.pendingKey?.version ?? 0, session.offeredVersion) + 1;
    const pair = keyPairFrom(this.#host.random(32));
    session.offeredVersion = keyVersion;
    session.offer = pair;
    this.#questions.ask(session, 'rotation', {
      type: 'rotation-offer',
      keyVersion,
      serverPublic: pair.publicKey,
    });
  }

  answered(session: Session<Outgoing>, device: Device, version: number, devicePublic: Uint8Array): void {
    const { offer, handle } = session;
    if (offer === undefined || version !== session.offeredVersion) return;
    const shared = sharedSecret(offer, devicePublic);
    if (shared === undefined) {
      this.#host.refused('malformed', device, 'The public key in a rotation answer is not usable.');
      return;
    }
    session.offer = undefined;
    this.#questions.reserve(session, 'rotation');
    const key = rotatedKey(device.key, {
      handle,
      version,
      serverPublic: offer.publicKey,
      devicePublic,
      shared,
    });
    this.#host.storePendingKey(device, key, session.keyVersion).then(
      (isStored) => {
        if (isStored)
          this.#questions.ask(session, 'rotation', { type: 'rotation-commit', keyVersion: version });
        else this.#questions.close(session, 'rotation');
      },
      (error) => {
        this.#questions.close(session, 'rotation');
        this.#host.failed(error);
      },
    );
  }
}
