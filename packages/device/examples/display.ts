// Shows what the group "weather" publishes. It reads straight from the broker, also while the server is down.
import { connectDevice } from '@twinseal/device';

const [bundle] = process.argv.slice(2);
if (bundle === undefined) throw new Error('Usage: display.ts BUNDLE');

const display = await connectDevice(bundle);
display.on('problem', console.error);

display.on('group', ({ group, sentAt, state: { temperature, windSpeed } }) => {
  if (group !== 'weather' || typeof temperature !== 'number' || typeof windSpeed !== 'number') return;
  const time = new Date(sentAt).toLocaleTimeString();
  console.log(`${time}  ${temperature.toFixed(1)} °C  wind ${windSpeed.toFixed(1)} m/s`);
});
