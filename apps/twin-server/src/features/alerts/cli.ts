import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { Client, type ClientOptions, withClientOptions } from '../../base/cli/client.ts';
import { findNamed } from '../../base/cli/named.ts';
import { print, printable, table, timeOf } from '../../base/cli/output.ts';
import { SetupError } from '../../base/errors.ts';
import { parseJson } from '../../base/json/text.ts';
import { describeCondition } from './describe.ts';
import type { Alert, AlertPage, AlertRule, Snooze } from './schemas.ts';

const RULES = '/api/fleet/alert-rules';
const SNOOZES = '/api/fleet/snoozes';

interface Scope extends ClientOptions {
  readonly thing?: string;
  readonly filter?: string;
}

interface RuleOptions extends Scope {
  readonly value?: string;
  readonly above?: number;
  readonly below?: number;
  readonly hysteresis?: number;
  readonly for?: number;
  readonly silent?: number;
  readonly critical?: boolean;
  readonly channel?: string[];
  readonly remind?: number;
}

function subcommands(parent: Command): (usage: string, about: string) => Command {
  return (usage, about) => withClientOptions(parent.command(usage)).description(about);
}

function withScope(command: Command): Command {
  return command
    .option('--thing <thingId>', 'only this thing')
    .option('--filter <rql>', 'only the things that match');
}

function alertTable(alerts: readonly Alert[]): string {
  const rows = alerts.map((alert) => [
    `${alert.reason ?? alert.severity}${alert.late ? ', late' : ''}`,
    timeOf(alert.startedAt),
    timeOf(alert.resolvedAt ?? undefined),
    alert.ruleName,
    alert.message,
    alert.acknowledged?.by,
    alert.firingId,
  ]);
  return table(['STATE', 'BEGAN', 'ENDED', 'RULE', 'WHAT', 'ACKNOWLEDGED', 'ID'], rows);
}

export function addAlertCommands(program: Command): void {
  const command = subcommands(program.command('alert').description('see, acknowledge and snooze alerts'));

  command('list', 'list the alerts that are firing')
    .option('--history', 'list every firing, resolved ones too')
    .option('--thing <thingId>', 'only those of this thing')
    .option('--limit <count>', 'how many, up to 500', '100')
    .action(async (options: Scope & { history?: boolean; limit: string }) => {
      const query = new URLSearchParams(options.history ? { history: 'true' } : { state: 'firing' });
      query.set('limit', options.limit);
      if (options.thing) query.set('thingId', options.thing);
      const page = await new Client(options).call<AlertPage>('GET', `/api/fleet/alerts?${query}`);
      const more = page.total > page.items.length ? `\nThese are the first ${page.items.length}.` : '';
      print(
        options,
        page,
        page.total > 0 ? alertTable(page.items) + more : 'There are none that you may see.',
      );
    });
  command('acknowledge <ids...>', 'stop the reminders and escalation of alerts')
    .option('--note <text>', 'what you found or did')
    .action(async (ids: string[], options: ClientOptions & { note?: string }) => {
      const body = { ids, note: options.note };
      const answer = await new Client(options).call<{ items: Alert[] }>(
        'POST',
        '/api/fleet/alerts/acknowledge',
        body,
      );
      print(options, answer, alertTable(answer.items));
    });
  withScope(command('snooze <minutes>', 'hold back messages and actions during maintenance'))
    .option('--rule <rule>', 'only this rule')
    .option('--note <text>', 'why')
    .action(async (minutes: string, options: Scope & { rule?: string; note?: string }) => {
      const client = new Client(options);
      const rule =
        options.rule === undefined ? undefined : await findNamed(client, RULES, 'rule', options.rule);
      const { thing: thingId, filter, note } = options;
      const body = { forSeconds: Number(minutes) * 60, ruleId: rule?.id, thingId, filter, note };
      const snooze = await client.call<Snooze>('POST', SNOOZES, body);
      print(
        options,
        snooze,
        `Snoozed until ${timeOf(snooze.until)}. To end it: twinseal alert unsnooze ${snooze.id}`,
      );
    });
  command('snoozes', 'list the running snoozes').action(async (options: ClientOptions) => {
    const list = await new Client(options).call<{ items: Snooze[] }>('GET', SNOOZES);
    const rows = list.items.map((each) => [
      timeOf(each.until),
      each.thingId ?? each.filter,
      each.by,
      each.note,
      each.id,
    ]);
    print(
      options,
      list,
      rows.length > 0 ? table(['UNTIL', 'THINGS', 'BY', 'NOTE', 'ID'], rows) : 'Nothing is snoozed.',
    );
  });
  command('unsnooze <id>', 'end a snooze').action(async (id: string, options: ClientOptions) => {
    await new Client(options).call('DELETE', `${SNOOZES}/${encodeURIComponent(id)}`);
    print(options, { deleted: id }, 'The snooze has ended.');
  });
}

function conditionOf({ value, above, below, hysteresis, silent, for: forSeconds }: RuleOptions): object {
  const [feature, ...property] = value?.split('/') ?? [];
  const limits = [above, below].filter((limit) => limit !== undefined);
  if (silent !== undefined && value === undefined) return { type: 'silence', forSeconds: silent };
  if (silent !== undefined || property.length === 0 || limits.length !== 1) {
    throw new SetupError(
      'Give either --silent, or --value FEATURE/PROPERTY with one of --above and --below.',
    );
  }
  const direction = above === undefined ? 'below' : 'above';
  return {
    type: 'threshold',
    feature,
    property: property.join('/'),
    direction,
    limit: limits[0],
    hysteresis,
    forSeconds,
  };
}

export function addRuleCommands(program: Command): void {
  const command = subcommands(program.command('rule').description('say what raises an alert'));

  command('list', 'list rules').action(async (options: ClientOptions) => {
    const list = await new Client(options).call<{ items: AlertRule[] }>('GET', RULES);
    const rows = list.items.map((rule) => [
      rule.name,
      describeCondition(rule.condition, (seconds) => `${seconds} s`),
      rule.thingId ?? rule.filter ?? 'every thing',
      rule.enabled ? rule.severity : 'paused',
      rule.id,
    ]);
    const listed = table(['RULE', 'FIRES ON', 'COVERS', 'SEVERITY', 'ID'], rows);
    print(options, list, rows.length > 0 ? listed : 'No rules yet. Add one with: twinseal rule add');
  });
  withScope(command('add <name>', 'add a rule on a limit or on silence'))
    .option('--value <feature/property>', 'the value to watch')
    .option('--above <limit>', 'fire above this', Number)
    .option('--below <limit>', 'fire below this', Number)
    .option('--hysteresis <amount>', 'how far back it must come to resolve', Number)
    .option('--for <seconds>', 'how long it must last', Number)
    .option('--silent <seconds>', 'fire when a device says nothing for this long', Number)
    .option('--critical', 'critical, not a warning')
    .option('--channel <channels...>', 'who is told')
    .option('--remind <seconds>', 'tell again this often, until someone acknowledges', Number)
    .action(async (name: string, options: RuleOptions) => {
      const [client, condition] = [new Client(options), conditionOf(options)];
      const channelIds: string[] = [];
      for (const channel of options.channel ?? []) {
        channelIds.push((await findNamed(client, '/api/fleet/channels', 'channel', channel)).id);
      }
      const { thing: thingId, filter, critical, remind: remindSeconds } = options;
      const body = {
        name,
        condition,
        thingId,
        filter,
        severity: critical && 'critical',
        channelIds,
        remindSeconds,
      };
      const rule = await client.call<AlertRule>('POST', RULES, body);
      print(options, rule, [`Added the rule ${name}.`, ...(rule.warnings ?? [])].map(printable).join('\n'));
    });
  command('save <file>', 'add any rule from a JSON file, as the API takes it')
    .option('--replace <rule>', 'put it in the place of this rule')
    .action(async (file: string, options: ClientOptions & { replace?: string }) => {
      const [client, body] = [new Client(options), parseJson(new TextDecoder().decode(readFileSync(file)))];
      const old =
        options.replace === undefined ? undefined : await findNamed(client, RULES, 'rule', options.replace);
      const rule = await client.call<AlertRule>(
        old ? 'PUT' : 'POST',
        old ? `${RULES}/${old.id}` : RULES,
        body,
      );
      print(
        options,
        rule,
        [`Saved the rule ${rule.name}.`, ...(rule.warnings ?? [])].map(printable).join('\n'),
      );
    });
  for (const verb of ['pause', 'resume']) {
    command(`${verb} <rule>`, `${verb} a rule`).action(async (name: string, options: ClientOptions) => {
      const client = new Client(options);
      const {
        id,
        author: _,
        mayEdit: __,
        ...input
      } = await findNamed<AlertRule>(client, RULES, 'rule', name);
      const rule = await client.call<AlertRule>('PUT', `${RULES}/${id}`, {
        ...input,
        enabled: verb === 'resume',
      });
      print(options, rule, `The rule ${printable(rule.name)} is ${rule.enabled ? 'running' : 'paused'}.`);
    });
  }
  command('delete <rule>', 'delete a rule, and close its alerts').action(
    async (name: string, options: ClientOptions) => {
      const client = new Client(options);
      const { id } = await findNamed(client, RULES, 'rule', name);
      await client.call('DELETE', `${RULES}/${id}`);
      print(options, { deleted: id }, `Deleted the rule ${printable(name)}.`);
    },
  );
}
