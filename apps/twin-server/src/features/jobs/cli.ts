import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { Client, type ClientOptions, withClientOptions } from '../../base/cli/client.ts';
import { print, table, timeOf } from '../../base/cli/output.ts';
import { withProgress } from '../../base/cli/progress.ts';
import type { Job, JobDetail, JobList } from './schemas.ts';

const JOBS = '/api/fleet/jobs';
const POLL_MS = 500;
const STATES = ['queued', 'sent', 'acknowledged', 'failed', 'expired', 'unknown'];

const jobPath = (id: string): string => `${JOBS}/${encodeURIComponent(id)}`;

function describeAction({ action: { type, subject, feature, property } }: Job): string {
  return [type, subject, property && `${feature}/${property}`].filter(Boolean).join(' ');
}

function describeCounts({ counts }: Job): string {
  const present = Object.entries(counts).filter(([, count]) => count > 0);
  return present.map(([state, count]) => `${count} ${state}`).join(', ');
}

function jobTable(jobs: Job[]): string {
  return table(
    ['ID', 'ACTION', 'BY', 'STARTED', 'STATE', 'DEVICES'],
    jobs.map((job) => [
      job.id,
      describeAction(job),
      job.by,
      timeOf(job.createdAt),
      job.state,
      describeCounts(job),
    ]),
  );
}

async function show(id: string, options: ClientOptions & { state?: string; wait?: boolean }): Promise<void> {
  const client = new Client(options);
  if (options.wait) {
    await withProgress(async (report) => {
      for (;;) {
        const job = await client.call<Job>('GET', `${jobPath(id)}?limit=0`);
        if (job.state !== 'running') return;
        report(describeCounts(job));
        await sleep(POLL_MS);
      }
    });
  }
  const job = await client.call<JobDetail>(
    'GET',
    jobPath(id) + (options.state ? `?state=${options.state}` : ''),
  );
  const rows = job.items.map(({ thingId, state, reason, reply }) => [
    thingId,
    state,
    [reason, reply].join(' '),
  ]);
  print(options, job, `${jobTable([job])}\n\n${table(['THING', 'STATE', 'REASON'], rows)}`);
  if (options.wait && job.counts.acknowledged < job.total) process.exitCode = 1;
}

export function addJobCommands(program: Command): void {
  const job = program.command('job').description('see how bulk actions ended, cancel them and retry them');
  const command = (usage: string, description: string): Command =>
    withClientOptions(job.command(usage)).description(description);

  command('list', 'list the latest jobs').action(async (options: ClientOptions) => {
    const list = await new Client(options).call<JobList>('GET', JOBS);
    print(options, list, jobTable(list.items));
  });

  command('show <id>', "show each device's outcome")
    .addOption(new Option('--state <state>', 'only devices in this state').choices(STATES))
    .option('--wait', 'wait for the end, and exit with 1 unless every device acknowledged')
    .action(show);

  const descriptions = {
    cancel: 'cancel what the devices have not done yet',
    retry: 'try the failed and expired devices again',
  };
  for (const [action, description] of Object.entries(descriptions)) {
    command(`${action} <id>`, description).action(async (id: string, options: ClientOptions) => {
      const changed = await new Client(options).call<Job>('POST', `${jobPath(id)}/${action}`);
      print(options, changed, jobTable([changed]));
    });
  }
}
