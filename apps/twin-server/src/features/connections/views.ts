import { type Counts, sumOf } from './runtime/counter.ts';
import type { LineState } from './runtime/line.ts';
import { type Direction, REPLIES, STAGES, type Stage, type Tally } from './runtime/monitor.ts';
import type { Report } from './runtime/reports.ts';
import type { TargetState } from './runtime/target.ts';
import type { Connection, ConnectionLogs, ConnectionSummary } from './schemas.ts';

// What the servers report, in the shapes that Ditto answers with. Each takes a connection without its secrets.

/** Less is the ordinary time that a change is under way. */
const NOTABLE_LAG_MS = 1000;
const RECOVERY = { open: 'succeeded', connecting: 'ongoing', failed: 'ongoing', closed: 'unknown' };

type State = ConnectionSummary['state'];

const iso = (time: number): string => new Date(time).toISOString();

function runningIn(reports: Report[]): (Report & { line: LineState })[] {
  return reports.flatMap(({ line, ...report }) => (line ? { ...report, line } : []));
}

function stateOf({ connectionStatus }: Connection, reports: Report[]): State {
  if (connectionStatus !== 'open') return 'closed';
  const states = runningIn(reports).map(({ line }) => line.state);
  if (states.includes('failed')) return 'failed';
  return states.length === 0 || states.includes('connecting') ? 'connecting' : 'open';
}

export function statusOf(connection: Connection, modified: number, reports: Report[]): object {
  const state = stateOf(connection, reports);
  const running = state === 'closed' ? [] : runningIn(reports);
  const idle = { client: 'none', line: { state, since: modified, problem: undefined } };
  const clients = running.length > 0 ? running.map(({ server, line }) => ({ client: server, line })) : [idle];
  const sourceStatus = running
    .filter(({ isOwner }) => isOwner)
    .flatMap(({ server, line }) =>
      connection.sources
        .flatMap(({ addresses }) => addresses)
        .map((address) => ({ type: 'source', client: server, address, ...sourceStatusOf(line) })),
    );
  const targetStatus = running.flatMap(({ server, line, targets }) =>
    targets.map((target) => ({
      type: 'target',
      client: server,
      address: target.address,
      ...targetStatusOf(line, target),
    })),
  );
  return {
    type: 'connectivity.responses:retrieveConnectionStatus',
    status: 200,
    connectionId: connection.id,
    connectionStatus: connection.connectionStatus,
    liveStatus: state === 'connecting' ? 'unknown' : state,
    recoveryStatus: RECOVERY[state],
    ...(state === 'open' && { connectedSince: iso(Math.max(...running.map(({ line }) => line.since))) }),
    clientStatus: clients.map(({ client, line }) => ({
      type: 'client',
      client,
      status: line.state === 'connecting' ? 'unknown' : line.state,
      recoveryStatus: RECOVERY[line.state],
      statusDetails: line.problem ?? line.state,
      inStateSince: iso(line.since),
    })),
    ...(sourceStatus.length > 0 && { sourceStatus }),
    ...(targetStatus.length > 0 && { targetStatus }),
  };
}

function sourceStatusOf({ state, since }: LineState): object {
  if (state !== 'open') return { status: 'closed', statusDetails: 'Not connected.' };
  return { status: 'open', statusDetails: 'Subscribed.', inStateSince: iso(since) };
}

function targetStatusOf(
  { state, since }: LineState,
  { problem, hasFixedAddress, lagMs }: TargetState,
): object {
  const lag = lagMs >= NOTABLE_LAG_MS ? { lagMs } : undefined;
  const behind = lag ? ` It is ${Math.round(lagMs / 1000)} s behind.` : '';
  if (state !== 'open') return { status: 'closed', statusDetails: `Not connected.${behind}`, ...lag };
  // Ditto vouches for no address that has a placeholder.
  const status = problem ? 'failed' : hasFixedAddress ? 'open' : 'unknown';
  return { status, statusDetails: `${problem ?? 'Sending.'}${behind}`, inStateSince: iso(since), ...lag };
}

export function metricsOf({ id, sources, targets, connectionStatus }: Connection, reports: Report[]): object {
  const isOpen = connectionStatus === 'open';
  const tallies = reports.flatMap((report) => report.tallies);
  const addresses: Record<Direction, string[]> = {
    inbound: isOpen ? sources.flatMap((source) => source.addresses) : [],
    outbound: isOpen ? [...targets.map(({ address }) => address), REPLIES] : [],
  };
  const stagesOf = (direction: Direction, address?: string): object => {
    const here = tallies.filter(
      (tally) => tally.direction === direction && (address ?? tally.address) === tally.address,
    );
    const shown = (stage: Stage, level: Tally['level']): object => {
      const { lastAt, ...windows } = countsOf(
        here,
        (tally) => tally.stage === stage && tally.level === level,
      );
      return { ...windows, lastMessageAt: lastAt && iso(lastAt) };
    };
    return Object.fromEntries(
      STAGES[direction].map((stage) => [
        stage,
        { success: shown(stage, 'success'), failure: shown(stage, 'failure') },
      ]),
    );
  };
  const [inbound, outbound] = (['inbound', 'outbound'] as const).map((direction) => {
    const all = addresses[direction];
    const each = all.map((address) => [address, stagesOf(direction, address)]);
    return all.length > 0 ? { total: stagesOf(direction), each: Object.fromEntries(each) } : undefined;
  });
  return {
    type: 'connectivity.responses:retrieveConnectionMetrics',
    status: 200,
    connectionId: id,
    connectionMetrics: { inbound: inbound?.total ?? null, outbound: outbound?.total ?? null },
    containsFailures: countsOf(tallies, ({ level }) => level === 'failure').PT24H > 0,
    sourceMetrics: { addressMetrics: inbound?.each ?? null },
    targetMetrics: { addressMetrics: outbound?.each ?? null },
  };
}

function countsOf(tallies: Tally[], isWanted: (tally: Tally) => boolean): Counts {
  return sumOf(tallies.filter(isWanted).map(({ counts }) => counts));
}

export function logsOf(connectionId: string, reports: Report[]): ConnectionLogs {
  const verbose = reports.find((report) => report.verbose)?.verbose;
  return {
    connectionId,
    connectionLogs: reports
      .flatMap(({ entries }) => entries)
      .sort((a, b) => a.timestamp.localeCompare(b.timestamp)),
    enabledSince: verbose ? iso(verbose.since) : null,
    enabledUntil: verbose ? iso(verbose.until) : null,
  };
}

export function summaryOf(
  connection: Connection,
  reports: Report[],
): Omit<ConnectionSummary, 'revision' | 'lostAt'> {
  const targets = reports.flatMap((report) => report.targets);
  const problem = [...reports.map(({ line }) => line), ...targets].find((part) => part?.problem)?.problem;
  const tallies = reports.flatMap((report) => report.tallies);
  const succeeded = (wanted: Stage): number =>
    countsOf(tallies, ({ stage, level }) => stage === wanted && level === 'success').PT1H;
  return {
    connection,
    state: problem ? 'failed' : stateOf(connection, reports),
    ...(problem && { problem }),
    lagMs: Math.max(0, ...targets.map(({ lagMs }) => lagMs)),
    lastHour: {
      sent: succeeded('published'),
      received: succeeded('consumed'),
      failed: countsOf(tallies, ({ level }) => level === 'failure').PT1H,
    },
  };
}
