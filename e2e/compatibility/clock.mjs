// Loaded before the server, so that its wall clock starts at CLOCK_STARTS_AT (Unix ms) and runs on from there.
const RealDate = Date;
const shift = Number(process.env.CLOCK_STARTS_AT) - RealDate.now();
const now = () => RealDate.now() + shift;

globalThis.Date = new Proxy(RealDate, {
  construct: (target, args, subclass) =>
    Reflect.construct(target, args.length > 0 ? args : [now()], subclass),
  get: (target, name) => (name === 'now' ? now : Reflect.get(target, name)),
});
