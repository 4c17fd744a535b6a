// A worker thread that runs the rules in `threaded-rules.ts`.

import { parentPort } from 'node:worker_threads';
import { THREADED_RULES, type ThreadedStep } from './threaded-rules.ts';

function valueOf([name, inputs]: ThreadedStep): unknown {
  const rule = THREADED_RULES.find((candidate) => candidate.name === name)!;
  return rule.run(inputs as never, undefined as never);
}

parentPort!.on('message', (steps: readonly ThreadedStep[]) => parentPort!.postMessage(steps.map(valueOf)));
