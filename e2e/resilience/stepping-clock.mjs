// Loaded before the server. Its wall clock is off by the ms in the file CLOCK_SHIFT_FILE, read again on SIGUSR2.
import { readFileSync } from 'node:fs';

const RealDate = Date;
const readShift = () => Number(readFileSync(process.env.CLOCK_SHIFT_FILE, 'utf8'));
let shift = readShift();
const now = () => RealDate.now() + shift;
process.on('SIGUSR2', () => {
  shift = readShift();
});

globalThis.Date = new Proxy(RealDate, {
  construct: (target, args, subclass) =>
    Reflect.construct(target, args.length > 0 ? args : [now()], subclass),
  get: (target, name) => (name === 'now' ? now : Reflect.get(target, name)),
});
