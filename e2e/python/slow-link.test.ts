import { join } from 'node:path';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { SLOW_SEEDS, tellSlowStory } from '../../packages/envelope/test/support/slow-link.ts';
import { World } from '../../packages/envelope/test/support/world.ts';
import { drive, type Puppet, type PuppetState } from '../firmware/puppet.ts';
import { EXAMPLE_BUNDLE } from '../firmware/support.ts';
import { EXAMPLE, needsPython, preparePython } from './environment.ts';

const POLL_MS = 1000;

describe.runIf(needsPython())("the Python example's link against the server end", () => {
  let puppet: Puppet;
  beforeAll(() => {
    const env = { ...process.env, PYTHONPATH: EXAMPLE };
    puppet = drive(preparePython(), ['-B', join(import.meta.dirname, 'puppet.py')], { env });
  });
  afterAll(() => puppet.stop());

  // Its Ascon is slow, so it gets a third of the schedules.
  test.each(SLOW_SEEDS.slice(0, SLOW_SEEDS.length / 3))(
    'works on a slow and lossy link under schedule %i',
    async (seed) => {
      const world = new World(seed);
      const { handle } = EXAMPLE_BUNDLE;
      const key = world.time.random(16);
      let state: PuppetState;
      const call = (verb: string, argument?: string | number) => {
        state = puppet.call(world.time.now, verb, argument);
        for (const hex of state.frames)
          world.broker.publish({ handle, way: 'up', frame: Buffer.from(hex, 'hex') });
      };
      const poll = () => {
        call('poll');
        world.time.after(POLL_MS, poll);
      };
      const bundle = {
        ...EXAMPLE_BUNDLE,
        key: key.toString('hex'),
        broker: { url: 'mqtt://hub', topicPrefix: 't' },
      };
      world.server.register(handle, bundle.suite, key);
      world.devices.push({ handle, receive: (frame) => call('down', Buffer.from(frame).toString('hex')) });
      world.time.after(POLL_MS, poll);
      await tellSlowStory(world, seed, {
        handle,
        rotates: false,
        boot: () => call('boot', JSON.stringify(bundle)),
        report: (value) => call('report', value),
        state: () => state,
      });
    },
  );
});
