import { concat, toHex } from '../bytes.ts';
import { asconCxof } from '../cipher/ascon.ts';
import type { Declaration, Profile } from '../model.ts';
import { encodeCbor } from '../wire/cbor.ts';
import { MAX_DECLARATION_BYTES, readDeclaration } from '../wire/declarations.ts';
import { MAX_PLAINTEXT_BYTES } from '../wire/downlinks.ts';
import { MAX_DECLARATIONS } from '../wire/uplinks.ts';
import type { DeviceExtension } from './extensions.ts';
import type { DeviceHost, DeviceOptions } from './host.ts';

const DAY_MS = 86_400_000;

/** Fills in the defaults, and throws for anything that the server would refuse. */
export function completeOptions(options: DeviceOptions): Required<DeviceOptions> {
  const whole = (name: keyof DeviceOptions, fallback: number, min: number, max: number): number => {
    const value = options[name] ?? fallback;
    if (typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max) return value;
    throw new RangeError(`${name} must be a whole number from ${min} to ${max}, not ${value}.`);
  };
  const { declarations = [], sleeps = false } = options;
  if (declarations.length > MAX_DECLARATIONS) {
    throw new RangeError(`A device declares at most ${MAX_DECLARATIONS} items, not ${declarations.length}.`);
  }
  return {
    declarations: declarations.map(checkDeclaration),
    heartbeat: whole('heartbeat', 60_000, 100, 24 * DAY_MS),
    queueLimit: whole('queueLimit', 1024, 1, 1_000_000),
    ackEvery: whole('ackEvery', 64, 1, 256),
    ackAfter: whole('ackAfter', 5000, 0, DAY_MS),
    drift: whole('drift', 500, 0, 500_000),
    sleeps,
  };
}

function checkDeclaration(item: Declaration, index: number): Declaration {
  const declaration = readDeclaration(item);
  if (declaration && encodeCbor(declaration).length <= MAX_DECLARATION_BYTES) return declaration;
  throw new TypeError(
    `Declaration ${index} needs a feature and a property, or a command, in at most ${MAX_DECLARATION_BYTES} bytes.`,
  );
}

export function profileOf(
  options: Required<DeviceOptions>,
  host: DeviceHost,
  extensions: readonly DeviceExtension[],
): Profile {
  const { declarations, heartbeat, sleeps, drift } = options;
  return {
    heartbeat,
    sleeps,
    rotates: host.storeKeys !== undefined,
    joinsGroups: host.groupsChanged !== undefined,
    extensions: extensions.reduce((bits, { ability }) => bits | ability, 0) || undefined,
    inbox: MAX_PLAINTEXT_BYTES,
    drift,
    itemCount: declarations.length,
    digest: toHex(asconCxof(Buffer.from('declarations'), concat(...declarations.map(encodeCbor)), 8)),
  };
}
