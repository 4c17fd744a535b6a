// Takes the steps of some rules off the main thread, once a build has proved to be large.

import { Worker } from 'node:worker_threads';
import type { AnyRuleDefinition } from '../../../rules/define.ts';
import { packageFile } from '../../package-files.ts';
import { THREADED_RULES, type ThreadedStep } from './threaded-rules.ts';

// The thread costs about as much to start and warm up as this many steps take.
const STEPS_BEFORE_THREAD = 1000;

// Nothing outlives a step, so a larger nursery would only add to the build's memory.
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 6 };

interface Job {
  readonly step: ThreadedStep;
  readonly resolve: (value: unknown) => void;
  readonly runHere: () => void;
}

export class HelperThread {
  readonly #script: string;
  #stepsBeforeThread: number;
  #worker: Worker | undefined;
  #unsent: Job[] = [];
  /** The batches that the thread has not answered, oldest first. */
  readonly #sent: Job[][] = [];

  constructor({ stepsBeforeThread = STEPS_BEFORE_THREAD, script = packageFile('dist/rule-thread.js') } = {}) {
    this.#stepsBeforeThread = stepsBeforeThread;
    this.#script = script;
  }

  /** Returns a rule that gives the same values, wherever its steps run. */
  adopt(rule: AnyRuleDefinition): AnyRuleDefinition {
    if (!THREADED_RULES.includes(rule)) return rule;
    return {
      ...rule,
      run: (inputs, context) => {
        const run = async (): Promise<unknown> => rule.run(inputs, context);
        if (this.#stepsBeforeThread-- > 0) return run();
        return new Promise((resolve) =>
          this.#enqueue({ step: [rule.name, inputs], resolve, runHere: () => resolve(run()) }),
        );
      },
    };
  }

  async close(): Promise<void> {
    this.#stepsBeforeThread = Infinity;
    this.#unsent = [];
    this.#sent.length = 0;
    await this.#worker?.terminate();
  }

  /** Steps that become ready together share a message, because waking the thread is a large part of the cost. */
  #enqueue(job: Job): void {
    if (this.#unsent.push(job) > 1) return;
    process.nextTick(() => {
      const batch = this.#unsent.splice(0);
      if (batch.length === 0) return;
      this.#sent.push(batch);
      try {
        (this.#worker ??= this.#start()).postMessage(batch.map(({ step }) => step));
      } catch {
        this.#doWithoutThread();
      }
    });
  }

  #start(): Worker {
    return new Worker(this.#script, { execArgv: [], resourceLimits: RESOURCE_LIMITS })
      .on('message', (values: unknown[]) => this.#sent.shift()?.forEach((job, at) => job.resolve(values[at])))
      .on('error', () => {})
      .on('exit', () => this.#doWithoutThread());
  }

  /** If a rule's error ended the thread, the step meets it again here, where it can be reported. */
  #doWithoutThread(): void {
    this.#stepsBeforeThread = Infinity;
    for (const job of [...this.#sent.splice(0).flat(), ...this.#unsent.splice(0)]) job.runHere();
  }
}
