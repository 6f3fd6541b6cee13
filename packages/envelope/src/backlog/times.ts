import type { Origin } from './messages.ts';

/** A time that the clock's drift may have put further off than this counts as an estimate. */
const SURE_WITHIN_MS = 60_000;

/** What a boot last said of its log, and the Unix time of that. */
export interface Statement {
  readonly run: number;
  readonly clock: number;
  readonly end: number;
  readonly at: number;
}

/** A boot that reached the server. */
export interface Contact {
  readonly stated?: Statement;
  /** Its last sign of life, once another boot has followed it. */
  readonly heardUntil?: number;
}

export interface TakenTime {
  /** Unix time in ms. */
  readonly takenAt: number;
  /** Set if that is an estimate: the true time lies no further from it, either way. */
  readonly uncertaintyMs?: number;
}

export interface DeviceFacts {
  readonly driftPpm: number;
  /** No reading can be older than this. */
  readonly registeredAt: number;
}

type Moment = Origin & { readonly number: number; readonly uptime: number };

/** When a record was taken. `contacts` are oldest first, and the last is the present. */
export function timeOf(moment: Moment, contacts: readonly Contact[], device: DeviceFacts): TakenTime {
  const { number, run, start, uptime, anchor } = moment;
  const position = contacts.findIndex(({ stated }) => stated !== undefined && stated.end > number);
  const after = contacts[position]?.stated;
  if (after === undefined) throw new Error('no statement follows the record');

  const anchors: [uptime: number, unixTime: number][] = anchor ? [[...anchor]] : [];
  if (after.run === run) anchors.push([after.clock - start, after.at]);
  if (anchors.length > 0) return withinRun(uptime, anchors, device.driftPpm);
  const before = contacts.slice(0, position).findLast(({ stated }) => stated !== undefined);
  return betweenRuns(moment, before, after, device);
}

/** Between two anchors the drift is known, and is taken out. */
function withinRun(uptime: number, anchors: [number, number][], driftPpm: number): TakenTime {
  const [first = [0, 0], last = first] = anchors;
  const distance = ([at]: [number, number]): number => Math.abs(uptime - at);
  const nearest = distance(first) <= distance(last) ? first : last;
  const isBetween = first[0] < uptime && uptime < last[0];
  const rate = isBetween ? (last[1] - first[1]) / (last[0] - first[0]) : 1;
  const takenAt = Math.max(0, Math.round(nearest[1] + (uptime - nearest[0]) * rate));
  const error = Math.round((distance(nearest) * driftPpm) / 1e6);
  return error > SURE_WITHIN_MS ? { takenAt, uncertaintyMs: error } : { takenAt };
}

/** The run never learnt the time. The time without power is shared evenly among the restarts around it. */
function betweenRuns(
  { run, start, uptime }: Moment,
  before: Contact | undefined,
  after: Statement,
  { driftPpm, registeredAt }: DeviceFacts,
): TakenTime {
  const clock = start + uptime;
  const latest = Math.max(0, after.at - (after.clock - clock));
  const drift = (Math.abs(after.clock - clock) * driftPpm) / 1e6;
  // With no earlier contact, nothing says how long the power was off.
  if (before?.stated === undefined)
    return { takenAt: latest, uncertaintyMs: Math.ceil(Math.max(latest - registeredAt, drift)) };

  const { stated, heardUntil = stated.at } = before;
  const earliest = Math.min(latest, Math.max(stated.at + (clock - stated.clock), heardUntil + uptime));
  const previousRun = Math.min(stated.run, run - 1);
  const share = (run - previousRun) / (Math.max(after.run, run + 1) - previousRun);
  const takenAt = Math.round(earliest + (latest - earliest) * share);
  return { takenAt, uncertaintyMs: Math.ceil(Math.max(takenAt - earliest, latest - takenAt) + drift) };
}
