// A worker thread that runs the rules in `threaded-rules.ts`.

import { on } from 'node:events';
import { parentPort } from 'node:worker_threads';
import { type Inputs, threadedRuleNamed, type ThreadedStep } from './threaded-rules.ts';

const docketInputsByRule = new Map<string, Inputs>();

function valueOf([name, inputs, packed]: ThreadedStep): unknown {
  const { rule, docketInputs } = threadedRuleNamed(name)!;
  if (packed) docketInputsByRule.set(name, docketInputs!.unpack(packed));
  return rule.run({ ...inputs, ...docketInputsByRule.get(name) } as never, undefined as never);
}

for await (const [steps] of on(parentPort!, 'message') as AsyncIterable<[ThreadedStep[]]>) {
  const values = [];
  for (const step of steps) values.push(await valueOf(step));
  parentPort!.postMessage(values);
}
