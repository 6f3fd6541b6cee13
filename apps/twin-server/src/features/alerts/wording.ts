import { getAt } from '../../base/json/pointer.ts';
import { descriptionOf } from '../../core/devices/description.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { siteOf } from '../../core/sites/record.ts';
import { Guard, viewThing } from '../../core/twins/guard.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Notice } from '../../outbound/channels/notice.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { describeBreach, isOnValue, withUnit } from './conditions.ts';
import type { Firing } from './record.ts';
import type { EndReason } from './schemas.ts';
import { type Site, siteFor } from './site.ts';

export type Occasion = 'firing' | 'reminder' | 'resolved';

const WHY: Record<Exclude<EndReason, 'recovered'>, string> = {
  withdrawn: 'Readings that came late show that it did not last long enough.',
  'rule-changed': 'It was closed because its rule was changed.',
  'rule-paused': 'It was closed because its rule was paused. The condition may still hold.',
  'rule-deleted': 'It was closed because its rule was deleted. The condition may still hold.',
  'out-of-scope': 'It was closed because its rule no longer covers the thing. The condition may still hold.',
  'thing-deleted': 'It was closed because the thing was deleted.',
};

/** What a message says about a firing's thing: no more than the rule's author may read. */
export interface Subject {
  readonly label: string | undefined;
  readonly site: Site;
  readonly unit: string | undefined;
}

export function subjectOfFiring(reader: Reader, firing: Firing, author: Principal | undefined): Subject {
  const { thingId, condition } = firing;
  const twin = thingId === null ? undefined : findThing(reader, thingId);
  if (!twin || !author)
    return { label: thingId ?? undefined, site: siteFor(reader, undefined, undefined), unit: undefined };
  const thing = viewThing(new Guard(reader).rights(author, twin).readThing, twin.thing);
  const name = getAt(thing, ['attributes', 'name']);
  const declared = isOnValue(condition)
    ? descriptionOf(reader, twin.thing.thingId).properties.find(
        ({ feature, property }) => feature === condition.feature && property === condition.property,
      )
    : undefined;
  const label = typeof name === 'string' && name ? `${name.slice(0, 120)} (${thingId})` : twin.thing.thingId;
  return { label, site: siteFor(reader, siteOf(reader, twin.thing), thing), unit: declared?.unit };
}

const formats = new Map<string | undefined, Intl.DateTimeFormat>();

function localTime(time: number, timeZone: string | undefined): string {
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'long', timeZone });
  formats.set(timeZone, format);
  return format.format(time);
}

function headline({ severity, reason }: Firing, occasion: Occasion): string {
  if (occasion === 'resolved') return reason === 'recovered' ? 'Resolved' : 'Closed';
  if (occasion === 'reminder') return 'Still firing';
  return severity === 'critical' ? 'Critical' : 'Warning';
}

export function noticeOf(firing: Firing, occasion: Occasion, subject: Subject, dashboard: string): Notice {
  const { label, site, unit } = subject;
  const { condition, thingId, value, peak, resolvedAt, reason, typed } = firing;
  const hasUnit = unit !== undefined && value !== null && 'limit' in condition;
  const lines = [
    hasUnit ? describeBreach(condition, value, unit) : firing.message,
    label && `Device: ${label}`,
    site.name && `Site: ${site.name}`,
    `Began: ${localTime(firing.startedAt, site.timeZone)}`,
    resolvedAt !== null && `Ended: ${localTime(resolvedAt, site.timeZone)}`,
    peak !== null && peak !== value && `Peak: ${withUnit(peak, unit)}`,
    reason && reason !== 'recovered' && WHY[reason],
    firing.late && 'This is late: the server learned of it only afterwards.',
    typed && `${typed.by} typed a value in place of the device.`,
    ...(firing.actions ?? []).map(({ summary, error }) =>
      error ? `Not done: ${summary}. ${error}` : `Done: ${summary}`,
    ),
  ];
  const hasPage = thingId !== null && reason !== 'thing-deleted';
  return {
    title: `${headline(firing, occasion)}: ${firing.ruleName}${label ? ` on ${label}` : ''}`,
    lines: lines.filter((line): line is string => Boolean(line)),
    link: hasPage ? `${dashboard}/devices/${encodeURIComponent(thingId)}` : `${dashboard}/alerts`,
    urgency: occasion === 'resolved' ? 'none' : firing.severity,
    recipients: site.recipients,
  };
}

/** A firing in a list of several, under the heading that `groupHeading` gives. */
export function listLine({ startedAt, resolvedAt }: Firing, { label, site }: Subject): string {
  const end = resolvedAt === null ? '' : ` to ${localTime(resolvedAt, site.timeZone)}`;
  return `${label ?? 'No device'}, from ${localTime(startedAt, site.timeZone)}${end}`;
}

export function groupHeading({ condition, late, reason }: Firing, occasion: Occasion): string {
  if (reason && reason !== 'recovered') return `closed (${reason.replaceAll('-', ' ')})`;
  if (condition.type === 'silence') {
    return { firing: 'silent', reminder: 'still silent', resolved: 'heard again' }[occasion];
  }
  return `${{ firing: 'fired', reminder: 'still firing', resolved: 'resolved' }[occasion]}${late ? ' (late)' : ''}`;
}
