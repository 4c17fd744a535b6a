// Takes the steps of some rules off the main thread, once a build has proved to be large.

import { Worker } from 'node:worker_threads';
import type { AnyRuleDefinition } from '../../../rules/define.ts';
import { packageFile } from '../../package-files.ts';
import { type Inputs, threadedRuleNamed, type ThreadedStep } from './threaded-rules.ts';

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
    const threaded = threadedRuleNamed(rule.name);
    if (!threaded) return rule;
    const { docketInputs } = threaded;
    let latest: { readonly firstInput: unknown; readonly packing: Promise<unknown> } | undefined;
    let lastSent: unknown;
    return {
      ...rule,
      run: async (inputs: Inputs, context) => {
        const run = async (): Promise<unknown> => rule.run(inputs as never, context);
        if (this.#stepsBeforeThread-- > 0) return run();
        if (!docketInputs) return this.#send([rule.name, inputs], run);

        const { names } = docketInputs;
        const firstInput = inputs[names[0]];
        // If packing fails, the step runs on the main thread, where its rule reports the error.
        if (!latest || latest.firstInput !== firstInput)
          latest = { firstInput, packing: docketInputs.pack(inputs, context).catch(() => undefined) };
        const packed = await latest.packing;
        if (!packed || this.#stepsBeforeThread > 0) return run();
        const own = Object.fromEntries(Object.entries(inputs).filter(([name]) => !names.includes(name)));
        const isNew = packed !== lastSent;
        lastSent = packed;
        return this.#send([rule.name, own, isNew ? packed : undefined], run);
      },
    };
  }

  async close(): Promise<void> {
    this.#stepsBeforeThread = Infinity;
    this.#unsent = [];
    this.#sent.length = 0;
    await this.#worker?.terminate();
  }

  #send(step: ThreadedStep, run: () => Promise<unknown>): Promise<unknown> {
    return new Promise((resolve) => this.#enqueue({ step, resolve, runHere: () => resolve(run()) }));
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
