import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startMosquitto } from '../../../../e2e/support/brokers.ts';
import { temporaryFolder } from '../../../../e2e/support/processes.ts';
import { needs } from '../../../../e2e/support/tools.ts';
import { classesOf } from '../../src/features/connections/home-assistant/classes.ts';
import { retainedTopics } from '../../src/features/connections/home-assistant/record.ts';
import { collect } from '../../src/storage/contract/scan.ts';
import { online, register } from '../link/support.ts';
import { startTestServer } from '../support/server.ts';
import { setTime } from '../support/time.ts';
import { connect, listen, target } from './support.ts';

test.each([
  ['climate/temperature', '°C', 'temperature', 'measurement'],
  ['cabinet/hysteresis', '°C', undefined, 'measurement'],
  ['climate/relativeHumidity', '%RH', 'humidity', 'measurement'],
  ['tank/level', '%', undefined, 'measurement'],
  ['power/battery', '%', 'battery', 'measurement'],
  ['energy/total', 'kWh', 'energy', 'total_increasing'],
  ['battery/remaining', 'kWh', 'energy_storage', 'measurement'],
  ['air/pm2_5', 'ug/m3', 'pm25', 'measurement'],
  ['wind/direction', '°', undefined, undefined],
  ['door/open', undefined, 'door', undefined],
  ['door/closed', undefined, undefined, undefined],
])('%s in %s has the classes %s and %s', (id, unit, deviceClass, stateClass) => {
  const [feature, property] = id.split('/');
  const { device_class, state_class } = classesOf({
    feature,
    property,
    unit,
    type: unit ? 'number' : 'boolean',
  });
  expect([device_class, state_class]).toEqual([deviceClass, stateClass]);
});

describe.runIf(needs('mosquitto'))('on Mosquitto', () => {
  let server;
  let broker;
  let admin;

  beforeAll(async () => {
    const keeping = `persistence true\npersistence_location ${temporaryFolder()}/`;
    [server, broker] = await Promise.all([startTestServer(), startMosquitto(keeping)]);
    admin = server.admin;
  });
  afterAll(() => Promise.all([server.stop(), broker.stop()]));

  const declarations = [
    { feature: 'climate', property: 'temperature', label: 'Temperature', unit: '°C' },
    { feature: 'climate', property: 'setpoint', label: 'Setpoint', min: 5, max: 30, writable: true },
    { feature: 'door', property: 'open', label: 'Door', type: 'boolean' },
    { feature: 'led', property: 'on', label: 'LED is on', type: 'boolean' },
    { command: 'led', label: 'LED', parameters: { on: 'boolean' }, shows: 'led/on' },
    { command: 'move', parameters: { x: 'number', y: 'number' } },
  ];

  /** Each test has a namespace, and topics under that name. */
  function definition(name: string, subject = 'local:admin') {
    const common = { qos: 1, authorizationContext: [subject], payloadMapping: ['home'] };
    const options = { discoveryPrefix: `${name}/discovery`, namespaces: [name] };
    return {
      connectionType: 'mqtt',
      uri: broker.url,
      specificConfig: { lastWillTopic: `${name}/status`, lastWillMessage: 'offline', lastWillRetain: 'true' },
      mappingDefinitions: { home: { mappingEngine: 'HomeAssistant', options } },
      targets: [{ address: name, ...common }],
      sources: [{ addresses: [`${name}/discovery/status`, `${name}/+/+/set`], ...common }],
    };
  }

  async function greenhouse(thingId: string) {
    const [commands, desired] = [[], []];
    const device = await online(await register(server, thingId), {
      declarations,
      onCommand: ({ payload }) => void commands.push(payload),
      onDesired: (properties) => void desired.push(properties),
    });
    await device.report({ climate: { temperature: 21.5 }, door: { open: false }, led: { on: false } });
    await device.flush();
    return { device, commands, desired };
  }

  /** Follows the discovery topics as Home Assistant does. */
  async function watch(name: string) {
    const listener = await listen(broker.url, `${name}/#`);
    const held = () =>
      new Map(
        [...new Map(listener.heard.map(({ topic, text }) => [topic, text]))].filter(([, text]) => text),
      );
    const configs = () =>
      [...held()]
        .filter(([topic]) => topic.endsWith('/config'))
        .map(([topic, text]) => ({ component: topic.split('/')[2], ...JSON.parse(text) }));
    const entity = (label: string) => configs().find((config) => config.name === label);
    return {
      ...listener,
      held,
      entity,
      kinds: () => Object.fromEntries(configs().map(({ name, component }) => [name, component])),
      state: (label: string) => held().get(entity(label)?.state_topic),
      isAvailable: (label: string) =>
        entity(label)?.availability.every(({ topic }) => held().get(topic) === 'online'),
      /** Fills in the entity's own template. */
      order: (label: string, value: unknown, time = Date.now() / 1000): [string, string] => [
        entity(label).command_topic,
        entity(label)
          .command_template.replace('{{ value | tojson }}', JSON.stringify(value))
          .replace('{{ now().timestamp() }}', time),
      ],
    };
  }

  test('declarations become entities, which follow values, faults and silence', async () => {
    const { device } = await greenhouse('shown:north');
    await admin.put('/api/2/things/shown:north/attributes/name', 'North {{ 1 }}');
    await admin.put('/api/2/things/shown:plain', { features: { a: { properties: { b: 1 } } } });
    const connection = await connect(admin, 'shown', definition('shown'));
    const home = await watch('shown');
    await expect
      .poll(home.kinds)
      .toEqual({ Temperature: 'sensor', Setpoint: 'number', Door: 'binary_sensor', LED: 'switch' });
    expect(home.entity('Temperature')).toMatchObject({
      unit_of_measurement: '°C',
      device_class: 'temperature',
      state_class: 'measurement',
      device: { name: 'North {{ 1 }}' },
    });
    expect(home.entity('Setpoint')).toMatchObject({ min: 5, max: 30 });
    const states = () => ['Temperature', 'Door', 'Setpoint'].map(home.state);
    await expect.poll(states).toEqual(['21.5', 'OFF', 'None']);
    await device.report({ climate: { temperature: Number.NaN, setpoint: 20 }, door: { open: true } });
    await expect.poll(states).toEqual(['None', 'ON', '20']);
    await expect.poll(() => home.isAvailable('Door')).toBe(true);

    await connection.command('closeConnection');
    await expect.poll(() => home.isAvailable('Door')).toBe(false);
    await connection.command('openConnection');
    await expect.poll(() => home.isAvailable('Door')).toBe(true);
    await device.close();
    const now = setTime(Date.now() + 3_600_000);
    await expect.poll(() => home.isAvailable('Door')).toBe(false);
    now.mockRestore();

    await admin.delete(connection.path);
    await expect.poll(() => home.held().size).toBe(0);
    expect(await collect(server.parts.data, retainedTopics, {})).toEqual([]);
  });

  test('a control runs once: not when retained, repeated, late or overtaken, nor after a restart', async () => {
    const { commands, desired } = await greenhouse('run:north');
    const connection = await connect(admin, 'run', definition('run'));
    const home = await watch('run');
    await expect.poll(() => home.entity('LED')).toBeDefined();
    const refusals = async () => (await connection.log()).filter((line) => line.includes('It came on'));

    const [earlier, on] = [home.order('LED', 'OFF', Date.now() / 1000 - 0.001), home.order('LED', 'ON')];
    await home.publish(...on);
    await home.publish(...home.order('Setpoint', 18.5));
    await expect.poll(() => commands).toEqual([{ on: true }]);
    await expect.poll(() => desired.at(-1)).toEqual({ climate: { setpoint: 18.5 } });
    await expect.poll(() => home.state('Setpoint')).toBe('18.5');

    const refused = [
      [on, /copy/],
      [earlier, /overtaken/],
      [home.order('LED', 'OFF', Date.now() / 1000 - 60), /6\d s old/],
      [home.order('LED', 'OFF', Date.now() / 1000 + 60), /s ahead/],
      [[on[0], 'OFF'], /looks like/],
      [home.order('LED', true), /"ON" or "OFF"/],
      [home.order('Setpoint', 31), /from 5 up to 30/],
      [[on[0].replace('led', 'move'), on[1]], /no such control/],
    ];
    for (const [index, [order, cause]] of refused.entries()) {
      await home.publish(...order);
      await expect.poll(async () => (await refusals())[index]).toMatch(cause);
    }

    // Published while nobody is subscribed, so that it arrives as retained, with a time that would pass.
    await admin.put(connection.path, {
      ...definition('run'),
      connectionStatus: 'closed',
      sources: [{ ...definition('run').sources[0], addresses: ['run/discovery/status'] }],
    });
    await home.publish(...home.order('LED', 'OFF'), { retain: true });
    await admin.put(connection.path, { ...definition('run'), connectionStatus: 'open' });
    await expect.poll(async () => (await connection.metrics()).inbound.dropped.success.PT1H).toBe(1);
    await server.restart();
    await connection.command('openConnection');
    await home.publish(...on);
    await expect.poll(refusals).toEqual([expect.stringMatching(/copy/)]);
    expect((await admin.get('/api/fleet/devices/run:north/commands')).body.items).toMatchObject([
      { subject: 'led', by: 'local:admin', state: 'acknowledged' },
    ]);
  });

  test("the connection's subjects decide what is shown and what can be operated", async () => {
    const { commands } = await greenhouse('seen:north');
    const allow = (resources) =>
      admin.put('/api/2/policies/seen:north/entries/home', {
        subjects: { 'integration:home': { type: 'connection' } },
        resources: Object.fromEntries(
          Object.entries(resources).map(([key, grant]) => [key, { grant, revoke: [] }]),
        ),
      });
    await allow({ 'thing:/features/led': ['READ'], 'message:/inbox': ['WRITE'] });
    const connection = await connect(admin, 'seen', definition('seen', 'integration:home'));
    const home = await watch('seen');
    await expect.poll(home.kinds).toEqual({ LED: 'switch' });
    const order = home.order('LED', 'ON');

    await allow({ 'thing:/features/climate': ['READ'] });
    await expect.poll(home.kinds).toEqual({ Temperature: 'sensor', Setpoint: 'sensor' });
    await expect.poll(() => [...home.held().keys()].filter((topic) => /led|door/.test(topic))).toEqual([]);
    await home.publish(...order);
    await expect.poll(connection.log).toContainEqual(expect.stringMatching(/no such control/));
    expect(commands).toEqual([]);
  });

  test('a device that is deleted while the broker is away disappears, and a birth repeats that once', async () => {
    await greenhouse('gone:north');
    await greenhouse('gone:south');
    const connection = await connect(admin, 'gone', definition('gone'));
    const before = await watch('gone');
    const about = (home, name) => [...home.held().keys()].filter((topic) => topic.includes(name)).length;
    await expect.poll(() => [about(before, 'north'), about(before, 'south')]).toEqual([9, 9]);

    await broker.stop();
    await admin.delete('/api/2/things/gone:north');
    await server.restart({}, () => broker.start());
    await connection.command('openConnection');
    const home = await watch('gone');
    await expect.poll(() => [about(home, 'north'), about(home, 'south')]).toEqual([0, 9]);

    const standIns = () => home.heard.filter(({ text }) => text.includes('Removed')).length;
    for (let births = 0; births < 2; births++) {
      const told = home.heard.length;
      await home.publish('gone/discovery/status', 'online');
      await expect
        .poll(() => home.heard.slice(told).map(({ topic }) => topic))
        .toContain('gone/gone:south/availability');
      await expect.poll(() => [standIns(), about(home, 'north')]).toEqual([4, 0]);
    }
  });

  test.each([
    [{ specificConfig: {} }, /retained last will/],
    [{ sources: [] }, /address bad\/discovery\/status/],
    [{ targets: [] }, /one target/],
    [{ targets: [target('', 'a/{{ thing:id }}', { payloadMapping: ['home'] })] }, /plain topics/],
  ])('a definition that would not work is refused: %#', async (change, cause) => {
    expect(
      (await admin.post('/api/2/connections', { ...definition('bad'), ...change })).body.message,
    ).toMatch(cause);
  });
});
