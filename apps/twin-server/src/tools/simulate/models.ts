import type { Command, CommandResult, Declaration, JsonObject } from '@twinseal/device';
import { isObject } from '../../base/json/json.ts';
import type { Kind } from './kinds.ts';
import { clamp, daily, HOUR_MS, homeOf, rounded, traitOf, wander } from './signals.ts';

/** What one kind of device measures and obeys. */
export interface Model {
  readonly declarations: readonly Declaration[];
  read(now: number, elapsedMs: number): JsonObject;
  obey(command: Command): CommandResult;
}

const UNKNOWN_COMMAND = { status: 404 };

function gauge(
  feature: string,
  property: string,
  label: string,
  unit: string,
  min: number,
  max: number,
): Declaration {
  return { feature, property, label, unit, min, max };
}

/** A feature with one property, `on`, and a command of the same name that sets it. */
function toggle(name: string, label: string, on: boolean) {
  const declarations: Declaration[] = [
    { feature: name, property: 'on', type: 'boolean', label },
    { command: name, label, parameters: { on: 'boolean' }, shows: `${name}/on` },
  ];
  const state = { on };
  const obey = ({ subject, payload }: Command): CommandResult => {
    if (subject !== name) return UNKNOWN_COMMAND;
    if (!isObject(payload) || typeof payload.on !== 'boolean') {
      return { status: 400, payload: 'Send {"on":true} or {"on":false}.' };
    }
    state.on = payload.on;
    return { payload: { ...state } };
  };
  return { declarations, state, obey };
}

function climateSensor(thingId: string): Model {
  const led = toggle('led', 'LED', false);
  const warmth = wander(0.6, 4 * HOUR_MS);
  const draught = wander(0.12, 20_000);
  const damp = wander(4, HOUR_MS / 6);
  const usual = 19 + 4 * traitOf(thingId);
  return {
    declarations: [
      gauge('climate', 'temperature', 'Temperature', '°C', -10, 50),
      gauge('climate', 'humidity', 'Humidity', '%', 0, 100),
      ...led.declarations,
    ],
    read(now, elapsedMs) {
      const temperature = usual + 1.5 * daily(now, 15) + warmth(elapsedMs) + draught(elapsedMs);
      const humidity = clamp(48 - 2 * (temperature - usual) + damp(elapsedMs), 5, 95);
      return {
        climate: { temperature: rounded(temperature, 1), humidity: rounded(humidity, 1) },
        led: { ...led.state },
      };
    },
    obey: led.obey,
  };
}

function weatherStation(thingId: string): Model {
  const warmth = wander(2, HOUR_MS);
  const front = wander(8, 6 * HOUR_MS);
  const gusts = wander(1.8, 20_000);
  const veer = wander(25, 60_000);
  const location = homeOf(thingId);
  let rain = 0;
  return {
    declarations: [
      gauge('weather', 'temperature', 'Temperature', '°C', -30, 50),
      gauge('weather', 'pressure', 'Pressure', 'hPa', 950, 1060),
      gauge('weather', 'windSpeed', 'Wind', 'm/s', 0, 30),
      gauge('weather', 'windDirection', 'Wind direction', '°', 0, 360),
      gauge('weather', 'rain', 'Rain', 'mm', 0, 50),
      { command: 'empty-gauge', label: 'Empty the rain gauge' },
    ],
    read(now, elapsedMs) {
      const pressure = 1013 + front(elapsedMs);
      const lowness = Math.max(0, 1010 - pressure);
      rain = Math.min(50, rain + (lowness * 0.4 * elapsedMs) / HOUR_MS);
      const weather = {
        temperature: rounded(11 + 5 * daily(now, 15) + warmth(elapsedMs), 1),
        pressure: rounded(pressure, 1),
        windSpeed: rounded(clamp(4 + lowness / 2 + gusts(elapsedMs), 0, 30), 1),
        windDirection: Math.round(225 + veer(elapsedMs)) % 360,
        rain: rounded(rain, 2),
      };
      return { weather, location };
    },
    obey({ subject }) {
      if (subject !== 'empty-gauge') return UNKNOWN_COMMAND;
      rain = 0;
      return undefined;
    },
  };
}

function locationBadge(thingId: string): Model {
  const home = homeOf(thingId);
  const buzzer = toggle('buzzer', 'Buzzer', false);
  const north = wander(0.0008, HOUR_MS / 2);
  const east = wander(0.0012, HOUR_MS / 2);
  let charge = 50 + 50 * Math.random();
  return {
    declarations: [
      gauge('battery', 'level', 'Battery', '%', 0, 100),
      gauge('location', 'latitude', 'Latitude', '°', -90, 90),
      gauge('location', 'longitude', 'Longitude', '°', -180, 180),
      ...buzzer.declarations,
    ],
    read(_now, elapsedMs) {
      charge = charge < 10 ? 100 : Math.max(0, charge - ((buzzer.state.on ? 20 : 2) * elapsedMs) / HOUR_MS);
      const latitude = rounded(home.latitude + north(elapsedMs), 6);
      const longitude = rounded(home.longitude + east(elapsedMs), 6);
      return {
        battery: { level: rounded(charge, 1) },
        location: { latitude, longitude },
        buzzer: { ...buzzer.state },
      };
    },
    obey: buzzer.obey,
  };
}

function energyMeter(): Model {
  const relay = toggle('relay', 'Relay', true);
  const load = wander(350, 60_000);
  const mains = wander(2, 30_000);
  let total = 0;
  return {
    declarations: [
      gauge('energy', 'power', 'Power', 'W', 0, 4000),
      gauge('energy', 'voltage', 'Voltage', 'V', 200, 260),
      { feature: 'energy', property: 'total', label: 'Since start', unit: 'kWh' },
      ...relay.declarations,
    ],
    read(now, elapsedMs) {
      const power = relay.state.on ? Math.max(60, 1100 + 600 * daily(now, 18) + load(elapsedMs)) : 0;
      total += (power * elapsedMs) / HOUR_MS / 1000;
      const voltage = rounded(231 - power / 1000 + mains(elapsedMs), 1);
      return {
        energy: { power: Math.round(power), voltage, total: rounded(total, 3) },
        relay: { ...relay.state },
      };
    },
    obey: relay.obey,
  };
}

export const MODELS: Record<Kind, (thingId: string) => Model> = {
  climate: climateSensor,
  weather: weatherStation,
  badge: locationBadge,
  meter: energyMeter,
};
