// Publishes each observation once to the group "weather", for any number of displays, and keeps its twin up to date.
import { connectDevice } from '@twinseal/device';

const [bundle] = process.argv.slice(2);
if (bundle === undefined) throw new Error('Usage: weather-station.ts BUNDLE');

const station = await connectDevice(bundle, {
  declarations: [
    { feature: 'weather', property: 'temperature', label: 'Temperature', unit: '°C', min: -30, max: 50 },
    { feature: 'weather', property: 'windSpeed', label: 'Wind', unit: 'm/s', min: 0, max: 30 },
  ],
});
station.on('problem', console.error);

/** Made-up values. Read your own sensors here. */
function observe(): { temperature: number; windSpeed: number } {
  return {
    temperature: Math.round(110 + 30 * Math.sin(Date.now() / 60_000)) / 10,
    windSpeed: Math.round(30 + 20 * Math.random()) / 10,
  };
}

setInterval(() => {
  const weather = observe();
  // Unlike `report`, `sample` never waits, so the displays go on however long the server is away.
  station.sample({ weather });
  const isShared = station.publishToGroup('weather', weather);
  console.log(isShared ? `Published ${JSON.stringify(weather)}` : 'Waiting for the group "weather".');
}, 1000);
