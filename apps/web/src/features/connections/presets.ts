import { FieldError, type Fields } from '../../lib/form.ts';

export interface Input {
  name: string;
  label: string;
  description?: string;
  /** What it holds at first. */
  start?: string;
  placeholder?: string;
  isOptional?: boolean;
  kind?: 'secret' | 'lines';
  /** Labels by value, for a choice. */
  choices?: Record<string, string>;
}

/** A common kind of connection, and the few things that a user must say about it. */
export interface Preset {
  label: string;
  /** Whether it sends values out, and whether it takes values in. */
  sends?: boolean;
  receives?: boolean;
  /** An example of its address. */
  uri: string;
  inputs: Input[];
  /** The connection, but for its name, address and login. */
  build(fields: Fields): object;
}

const LOGIN: Input[] = [
  { name: 'username', label: 'User name', isOptional: true },
  { name: 'password', label: 'Password', kind: 'secret', isOptional: true },
];

const READER: Input = {
  name: 'subject',
  label: 'Reads as',
  start: 'role:viewer',
  description: 'A policy subject. Only what it may read is sent, and role:viewer may read every device.',
};

const WRITER: Input = {
  name: 'subject',
  label: 'Writes as',
  placeholder: 'integration:mqtt',
  description: "A policy subject. Grant it WRITE in each twin's policy, under Access.",
};

const FORMAT: Input = {
  name: 'format',
  label: 'Format',
  choices: {
    PlainJson: 'Readings as plain JSON',
    LineProtocol: "Readings in InfluxDB's line protocol",
    Ditto: 'Every change, in the Ditto Protocol',
    Normalized: 'Every change, normalized',
  },
};

function targetOf(fields: Fields, address: string, format = fields.text('format')): object {
  const authorizationContext = [fields.text('subject')];
  return { address, topics: ['_/_/things/twin/events'], authorizationContext, payloadMapping: [format] };
}

function sourceOf(fields: Fields): object {
  return { addresses: [fields.text('topic')], qos: 1, authorizationContext: [fields.text('subject')] };
}

/** Reads lines such as `climate/temperature = AM2301/Temperature`. */
function valuesOf(fields: Fields): Record<string, string> {
  const pairs = fields.lines('values').map((line) => {
    const [, property, field] = /^([^=]+?) *= *(.+)$/.exec(line) ?? [];
    if (field === undefined) throw new FieldError('values', `"${line}" is not FEATURE/PROPERTY = FIELD.`);
    return [property, field];
  });
  return Object.fromEntries(pairs);
}

function homeAssistant(fields: Fields): object {
  const base = 'twinseal-ha';
  const [reader, operator] = [fields.text('subject'), fields.text('operator')];
  const as = (subject: string): object => ({
    qos: 1,
    authorizationContext: [subject],
    payloadMapping: ['HomeAssistant'],
  });
  const commands = operator ? [`${base}/+/+/set`] : [];
  return {
    connectionType: 'mqtt',
    specificConfig: {
      cleanSession: 'true',
      lastWillTopic: `${base}/status`,
      lastWillMessage: 'offline',
      lastWillRetain: 'true',
    },
    targets: [{ address: base, ...as(reader) }],
    sources: [{ addresses: ['homeassistant/status', ...commands], ...as(operator || reader) }],
  };
}

export const PRESETS: Record<string, Preset> = {
  mqtt: {
    label: 'Send to an MQTT broker',
    sends: true,
    uri: 'mqtts://broker.example.org:8883',
    inputs: [...LOGIN, { name: 'topic', label: 'Topic', start: 'twins/{{ thing:id }}' }, FORMAT, READER],
    build: (fields) => ({
      connectionType: 'mqtt',
      targets: [{ ...targetOf(fields, fields.text('topic')), qos: 1 }],
    }),
  },
  home: {
    label: 'Show devices in Home Assistant',
    sends: true,
    uri: 'mqtt://homeassistant.local:1883',
    inputs: [
      ...LOGIN,
      READER,
      {
        name: 'operator',
        label: 'Operates as',
        start: 'role:operator',
        isOptional: true,
        description:
          'Whoever can publish on this broker can use the controls that this subject may. Leave it empty for sensors only.',
      },
    ],
    build: homeAssistant,
  },
  kafka: {
    label: 'Send to Kafka',
    sends: true,
    uri: 'tcp://kafka.example.org:9092',
    inputs: [
      ...LOGIN,
      {
        name: 'mechanism',
        label: 'Way to log in',
        choices: { plain: 'SASL PLAIN', 'scram-sha-256': 'SCRAM-SHA-256', 'scram-sha-512': 'SCRAM-SHA-512' },
      },
      { name: 'topic', label: 'Topic', start: 'twins' },
      FORMAT,
      READER,
    ],
    build: (fields) => ({
      connectionType: 'kafka',
      specificConfig: {
        bootstrapServers: fields.text('uri').replace(/^.*[/@](?=.)|\/$/g, ''),
        saslMechanism: fields.text('mechanism'),
      },
      targets: [targetOf(fields, fields.text('topic'))],
    }),
  },
  victoria: {
    label: 'Send to VictoriaMetrics, for Grafana',
    sends: true,
    uri: 'http://127.0.0.1:8428',
    inputs: [...LOGIN, READER],
    build: (fields) => ({
      connectionType: 'http-push',
      mappingDefinitions: { numbers: { mappingEngine: 'LineProtocol', options: { numbersOnly: true } } },
      targets: [targetOf(fields, 'POST:/write', 'numbers')],
    }),
  },
  influx: {
    label: 'Send to InfluxDB, for Grafana',
    sends: true,
    uri: 'http://127.0.0.1:8086',
    inputs: [
      { name: 'database', label: 'Database or bucket', start: 'twinseal' },
      {
        name: 'username',
        label: 'User name',
        isOptional: true,
        description: 'With a token, any name will do.',
      },
      { name: 'password', label: 'Password or token', kind: 'secret', isOptional: true },
      READER,
    ],
    build: (fields) => ({
      connectionType: 'http-push',
      targets: [
        targetOf(fields, `POST:/write?db=${encodeURIComponent(fields.text('database'))}`, 'LineProtocol'),
      ],
    }),
  },
  http: {
    label: 'Send to an HTTP server',
    sends: true,
    uri: 'https://erp.example.org',
    inputs: [
      ...LOGIN,
      { name: 'request', label: 'Request', start: 'POST:/twins/{{ thing:id }}' },
      FORMAT,
      READER,
    ],
    build: (fields) => ({ connectionType: 'http-push', targets: [targetOf(fields, fields.text('request'))] }),
  },
  plain: {
    label: 'Take in plain JSON from MQTT devices',
    receives: true,
    uri: 'mqtt://192.168.1.10:1883',
    inputs: [
      ...LOGIN,
      { name: 'topic', label: 'Topic', start: 'tele/+/SENSOR' },
      {
        name: 'thingId',
        label: 'Twin',
        start: 'home:{{ source:level-2 }}',
        description: "It must exist. source:level-2 is the topic's second level.",
      },
      {
        name: 'values',
        label: 'Values',
        kind: 'lines',
        placeholder: 'climate/temperature = AM2301/Temperature',
        description: 'A line for each: the feature and property, then the field of the message.',
      },
      {
        name: 'time',
        label: 'Field with the time',
        isOptional: true,
        description: 'Unix time, or ISO 8601 with a zone. Without it, a value gets the time of its arrival.',
      },
      WRITER,
    ],
    build: (fields) => ({
      connectionType: 'mqtt',
      mappingDefinitions: {
        values: {
          mappingEngine: 'PlainJson',
          options: {
            thingId: fields.text('thingId'),
            values: valuesOf(fields),
            time: fields.optional('time'),
          },
        },
      },
      sources: [{ ...sourceOf(fields), payloadMapping: ['values'] }],
    }),
  },
  commands: {
    label: 'Take in Ditto Protocol commands over MQTT',
    receives: true,
    uri: 'mqtt://192.168.1.10:1883',
    inputs: [
      ...LOGIN,
      {
        name: 'prefix',
        label: 'Topic prefix',
        start: 'ditto',
        description: 'A command for a twin comes on PREFIX/in/ID, and its answer goes to PREFIX/out/ID.',
      },
      WRITER,
    ],
    build(fields) {
      const prefix = fields.text('prefix');
      const source = {
        ...sourceOf(fields),
        addresses: [`${prefix}/in/+`],
        enforcement: { input: '{{ source:address }}', filters: [`${prefix}/in/{{ entity:id }}`] },
        replyTarget: { address: `${prefix}/out/{{ source:level-${prefix.split('/').length + 2} }}` },
      };
      return { connectionType: 'mqtt', sources: [source] };
    },
  },
};

export function definitionOf(preset: Preset, fields: Fields): Record<string, unknown> {
  const [username, password] = [fields.text('username'), fields.raw('password')];
  return {
    name: fields.text('name'),
    connectionStatus: 'open',
    uri: fields.text('uri'),
    ...((username || password) && { credentials: { type: 'plain', username, password } }),
    ...preset.build(fields),
  };
}
