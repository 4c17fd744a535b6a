// A seeded few of the trials that `npm run sweep` runs in full.

import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { type Fault, FAULTS, hasFailingDisk } from './failing-disk.ts';
import { SCENARIOS } from './scenarios.ts';
import { Trials } from './trials.ts';

const sweep = hasFailingDisk ? test : test.skip.bind(test);

for (const [seed, scenario] of SCENARIOS.entries()) {
  sweep(
    `${scenario.name}: a failed write, a full disk or a kill loses nothing, and the next run mends it`,
    async () => {
      const trials = await Trials.of(scenario);
      // The first writes only open the databases, and a run that is timed otherwise may not make the last.
      const { length } = trials.writes;
      const early = trials.writes.slice(length * 0.3, length * 0.7);
      const [calls] = fc.sample(fc.noBias(fc.constantFrom(...early)), { seed, numRuns: 1 });
      const { weakSpot } = scenario;
      const fault: Fault = weakSpot
        ? { kind: 'error', call: 1 + trials.calls.findIndex((call) => weakSpot.test(call)) }
        : { kind: FAULTS[seed % FAULTS.length]!, call: calls![0]! };
      assert.ok(await trials.failAt(fault), 'the fault was never reached');
    },
  );
}

test.run();
