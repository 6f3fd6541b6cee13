import { ApiError } from '../../base/errors.ts';
import { restarts } from '../../core/devices/restarts.ts';
import { ThingParams as params } from '../../core/devices/schemas.ts';
import { isReadOnly } from '../../core/entities/actor.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { thingNotFound } from '../../core/twins/errors.ts';
import { Guard } from '../../core/twins/guard.ts';
import { findThing } from '../../core/twins/record.ts';
import { logLedgers } from '../../link/backlog/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Needs } from '../feature.ts';
import { type DeviceLogs, switchLog } from './device-logs.ts';
import { CrashList, DiagnosticsView, LogSwitch, LogView } from './schemas.ts';
import { groupCrashes, viewRestart, WHOLE_THING } from './views.ts';

const DEVICE = '/api/fleet/devices/:thingId';
const tags = ['Diagnostics'];

export function addDiagnosticsRoutes({ app, data }: Needs<'app' | 'data'>, logs: DeviceLogs): void {
  app.get(
    `${DEVICE}/diagnostics`,
    {
      schema: {
        tags,
        params,
        summary: "A device's restarts and backlog",
        response: { 200: DiagnosticsView },
      },
    },
    ({ principal, params: { thingId } }) =>
      data.read((reader): DiagnosticsView => {
        const maySwitchLog = accessOf(reader, principal, thingId) === 'write';
        const ledger = reader.get(logLedgers, thingId);
        return {
          restarts: reader.get(restarts, thingId)?.items.map(viewRestart) ?? [],
          backlog: ledger ? ledger.end - ledger.next : null,
          maySwitchLog,
        };
      }),
  );

  app.get(
    `${DEVICE}/log`,
    { schema: { tags, params, summary: "The latest lines of a device's log", response: { 200: LogView } } },
    async ({ principal, params: { thingId } }) => {
      await data.read((reader) => accessOf(reader, principal, thingId));
      return logs.view(thingId);
    },
  );

  app.put(
    `${DEVICE}/log`,
    {
      schema: {
        tags,
        params,
        summary: "Switch a device's log on for a while, or off",
        body: LogSwitch,
        response: { 200: LogView },
      },
    },
    async ({ principal, params: { thingId }, body: { minutes } }) => {
      await data.read((reader) => requireWrite(reader, principal, thingId));
      await logs.admit(thingId);
      await data.transact((transaction) => {
        requireWrite(transaction, principal, thingId);
        switchLog(transaction, principal.subject, thingId, minutes);
      });
      return logs.view(thingId);
    },
  );

  app.get(
    '/api/fleet/crashes',
    { schema: { tags, summary: 'Crashes, grouped by version', response: { 200: CrashList } } },
    ({ principal }) => groupCrashes(data, principal),
  );
}

function accessOf(reader: Reader, principal: Principal, thingId: string): 'read' | 'write' {
  const [guard, record] = [new Guard(reader), findThing(reader, thingId)];
  if (!guard.sees(principal, record)) throw thingNotFound(thingId);
  if (!guard.can(principal, record, 'READ', WHOLE_THING)) throw forbidden('see', 'READ');
  return !isReadOnly(principal) && guard.can(principal, record, 'WRITE', WHOLE_THING) ? 'write' : 'read';
}

function requireWrite(reader: Reader, principal: Principal, thingId: string): void {
  if (accessOf(reader, principal, thingId) !== 'write') throw forbidden('switch', 'WRITE');
}

function forbidden(verb: string, permission: string): ApiError {
  return new ApiError(
    403,
    'diagnostics:notaccessible',
    `You may not ${verb} this device's diagnostics.`,
    `Its policy must grant you ${permission} on all of the thing.`,
  );
}
