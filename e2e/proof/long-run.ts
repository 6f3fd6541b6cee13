// pnpm schedules node|c FROM TO: runs the seeded schedules from FROM up to TO, against one of the two devices.
// After each thousand it says how far it is, so a run can be stopped and taken up again.
// For speed it is bundled, into a folder that is as deep as e2e/support, which finds the root from its own place.
import { runSchedule } from '../../packages/envelope/test/support/schedule.ts';
import { loadPuppet } from '../firmware/puppet.ts';
import { cFirmware } from './c-firmware.ts';

const [kind, ...range] = process.argv.slice(2);
const [from = 0, to = 0] = range.map(Number);
if ((kind !== 'node' && kind !== 'c') || !(from >= 0 && from < to)) {
  console.error('Usage: pnpm schedules node|c FROM TO');
  process.exit(2);
}

const puppet = kind === 'c' ? await loadPuppet() : undefined;
let [frames, failures] = [0, 0];
for (let seed = from; seed < to; seed++) {
  const outcome = await runSchedule(seed, puppet && cFirmware(puppet));
  frames += outcome.frames;
  if (outcome.violations.length > 0) {
    failures++;
    console.log(`seed ${seed}: ${outcome.violations[0]}`);
  }
  if ((seed + 1) % 1000 === 0 || seed + 1 === to)
    console.log(`${from} to ${seed + 1}: ${frames} frames, ${failures} schedules failed`);
}
process.exitCode = failures > 0 ? 1 : 0;
