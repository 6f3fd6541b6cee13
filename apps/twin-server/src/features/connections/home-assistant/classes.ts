import type { DeclaredProperty } from '../../../core/devices/link-schemas.ts';

/** A device class of Home Assistant, the units that it takes, and words of which the name must have one. */
type Rule = readonly [deviceClass: string | undefined, units: string, words?: RegExp];

const SPEED = 'm/s km/h mph kn';
/** Meters, whose falling back to zero is a restart. */
const TOTALS = ['energy', 'gas', 'water'];

/** The first that fits counts. */
const NUMBERS: readonly Rule[] = [
  // As a temperature, a difference would be converted with an offset.
  [undefined, '°C °F K', /\b(?:delta|differen\w*|hysteresis|offset)\b/],
  ['temperature', '°C °F'],
  ['temperature', 'K', /^(?!.*\bcolou?r\b).*\btemp/],
  ['battery', '%', /\b(?:battery|charge)\b/],
  ['moisture', '%', /\b(?:moisture|soil)\b/],
  ['humidity', '%', /\bhumid/],
  ['atmospheric_pressure', 'hPa mbar inHg'],
  ['pressure', 'Pa kPa bar psi mmHg'],
  ['carbon_dioxide', 'ppm', /\bco[2₂]|dioxide/],
  ['carbon_monoxide', 'ppm', /\bco\b|monoxide/],
  ['pm25', 'μg/m³', /\bpm ?2 ?5\b/],
  ['pm10', 'μg/m³', /\bpm ?10\b/],
  ['illuminance', 'lx'],
  ['irradiance', 'W/m²'],
  ['voltage', 'mV V kV'],
  ['current', 'mA A'],
  ['power', 'mW W kW MW'],
  ['energy_storage', 'Wh kWh MWh', /\b(?:battery|stored|remaining|capacity)\b/],
  ['energy', 'Wh kWh MWh'],
  ['frequency', 'Hz kHz MHz'],
  ['signal_strength', 'dBm'],
  ['sound_pressure', 'dB dBA', /\b(?:sound|noise)\b/],
  ['wind_speed', SPEED, /\b(?:wind|gust)/],
  ['speed', SPEED],
  ['precipitation', 'mm cm in', /\b(?:rain|precip)/],
  ['distance', 'mm cm m km in ft mi'],
  ['weight', 'mg g kg oz lb'],
  ['volume_flow_rate', 'L/s L/min L/h m³/h'],
  ['gas', 'L m³', /^(?=.*\bgas\b).*\b(?:total|consum\w*|meter)\b/],
  ['water', 'L m³ gal', /^(?=.*\bwater\b).*\b(?:total|consum\w*|meter)\b/],
  ['duration', 'ms s min h d'],
  ['data_size', 'B kB MB KiB MiB'],
];

const BOOLEANS: readonly (readonly [deviceClass: string, words: RegExp])[] = [
  // Home Assistant takes true for open, so `closed` and `locked` get no class.
  ['door', /^(?!.*\b(?:closed|shut|lock\w*)\b).*\bdoor\b/],
  ['window', /^(?!.*\b(?:closed|shut|lock\w*)\b).*\bwindow\b/],
  ['motion', /\bmotion\b/],
  ['occupancy', /\b(?:occup\w*|presence)\b/],
  ['moisture', /\b(?:leak\w*|flood\w*|wet)\b/],
  ['smoke', /\bsmoke\b/],
  ['problem', /\b(?:fault|error|alarm)\b/],
  ['running', /\brunning\b/],
];

/** What devices write, for what Home Assistant knows. */
const SPELLINGS = new Map([
  ['℃', '°C'],
  ['degC', '°C'],
  ['degF', '°F'],
  ['%RH', '%'],
  ['lux', 'lx'],
  ['l', 'L'],
  ['l/min', 'L/min'],
  ['m3', 'm³'],
  ['µg/m³', 'μg/m³'],
  ['ug/m3', 'μg/m³'],
]);

export interface Classes {
  readonly unit_of_measurement?: string | undefined;
  readonly device_class?: string | undefined;
  readonly state_class?: string | undefined;
}

/** Devices declare no classes, so they follow from the unit, and from the name where that is not enough. */
export function classesOf({
  feature,
  property,
  type,
  label = '',
  unit: declared,
}: DeclaredProperty): Classes {
  const name = `${feature} ${property} ${label}`.replace(/(?<=[a-z])(?=[A-Z])|[-_./]/g, ' ').toLowerCase();
  if (type === 'boolean') return { device_class: BOOLEANS.find(([, words]) => words.test(name))?.[0] };
  if (type === 'string') return {};
  const unit = SPELLINGS.get(declared ?? '') ?? declared;
  // With a state class, Home Assistant would keep means, and that of 359° and 1° is not 180°.
  if (unit === '°') return { unit_of_measurement: unit };
  const [deviceClass] =
    NUMBERS.find(
      ([, units, words]) => units.split(' ').includes(unit ?? '') && (words?.test(name) ?? true),
    ) ?? [];
  return {
    unit_of_measurement: unit,
    device_class: deviceClass,
    state_class: TOTALS.includes(deviceClass ?? '') ? 'total_increasing' : 'measurement',
  };
}
