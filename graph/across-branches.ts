// Supplies a root's rules with an input from every branch, one branch at a time.

import { FAILED, findStep, holdsUpLaterSteps, type NodeRecord, type StepRecord, UNDONE } from './records.ts';
import type { RuleSet } from './rule-set.ts';
import { type Inputs, TransientError, type Rule } from './rule.ts';
import type { Node, SourceInput } from './runtime.ts';
import type { Engine, FoundNode } from './staleness.ts';
import { stepsOf } from './steps.ts';
import { decodeValue } from './values.ts';

const fromBranches = (rule: Rule, rules: RuleSet): string[] =>
  rule.inputs.filter((name) => rules.levelOf(name) !== 'root');

const leavesWith = (name: string, record: NodeRecord, rules: RuleSet): readonly string[] =>
  rules.levelOf(name) === 'leaf' ? record.leaves : [''];

const loggedDigest = (record: NodeRecord, name: string, leaf: string): string | undefined =>
  findStep(record, name, leaf)?.digest ??
  record.sources.find((source) => source[0] === name && source[1] === leaf)?.[2];

function isUndone(record: NodeRecord, name: string, rules: RuleSet): boolean {
  const isWaitedFor = (step: StepRecord): boolean =>
    step.rule === name && holdsUpLaterSteps(rules.get(name)!, step);
  return record.undone.includes(name) || record.steps.some(isWaitedFor);
}

function combineDigests(
  { runtime, rules }: Engine,
  tree: string,
  names: readonly string[],
): Map<string, string> {
  const digests = new Map(names.map((name) => [name, runtime.hash('')]));
  if (names.length === 0) return digests;
  for (const [branch, record] of runtime.log.records(tree)) {
    if (record.retired) continue;
    for (const [name, soFar] of digests) {
      if (soFar === FAILED || record.failed.includes(name)) digests.set(name, FAILED);
      else if (soFar === UNDONE || isUndone(record, name, rules)) digests.set(name, UNDONE);
      else {
        const own = leavesWith(name, record, rules).map((leaf) => loggedDigest(record, name, leaf));
        digests.set(name, runtime.hash(JSON.stringify([soFar, branch, own])));
      }
    }
  }
  return digests;
}

async function* branchInputs(
  { runtime, rules }: Engine,
  tree: string,
  names: readonly string[],
): AsyncGenerator<Inputs> {
  const needsSources = names.some((name) => !rules.get(name));
  for (const [branch, record] of runtime.log.records(tree)) {
    if (record.retired) continue;
    await runtime.yieldToEventLoop();
    const ref = { tree, branch };
    const node = needsSources ? await runtime.forest.open(ref) : undefined;

    const load = (name: string, leaf: string): unknown => {
      const digest = loggedDigest(record, name, leaf);
      if (digest === undefined) return undefined;
      if (rules.get(name)) return decodeValue(runtime.log.value(ref, digest));
      const source = (leaf ? node?.leaves.find(({ id }) => id === leaf) : node)?.sources.get(name);
      if (source?.digest !== digest) throw new TransientError(`${branch} changed during the build`);
      return source.load();
    };
    const entries = names.map((name) => {
      const values = leavesWith(name, record, rules).map((leaf) => load(name, leaf));
      return [name, rules.levelOf(name) === 'leaf' ? values : values[0]];
    });
    yield Object.fromEntries(entries) as Inputs;
  }
}

/** Makes a root's inputs iterable as a whole, so that a rule can receive all the inputs from each branch together. */
export function withBranchIterator(engine: Engine, tree: string, rule: Rule, inputs: Inputs): Inputs {
  const names = fromBranches(rule, engine.rules);
  return { ...inputs, [Symbol.asyncIterator]: () => branchInputs(engine, tree, names) };
}

/**
 * Gathers a root's steps and record. A plan passes `predictDigest` to say how building the branches changes an
 * input.
 */
export function findRoot(
  engine: Engine,
  root: Node,
  predictDigest: (name: string, logged: string) => string = (_name, logged) => logged,
): FoundNode {
  const { runtime, rules } = engine;
  const { tree } = root.ref;
  const rootRules = rules.ordered.filter((rule) => rule.level === 'root');
  const names = [...new Set(rootRules.flatMap((rule) => fromBranches(rule, rules)))];

  // Combining the digests reads every branch's record, so the last digests are reused if no record has changed.
  const last = runtime.log.record(root.ref);
  const lastDigests = new Map(
    last?.revision === runtime.log.revision(tree)
      ? last.sources.map(([name, , digest]) => [name, digest])
      : [],
  );
  const digests = names.every((name) => lastDigests.has(name))
    ? lastDigests
    : combineDigests(engine, tree, names);

  const across = (name: string): SourceInput => ({
    digest: predictDigest(name, digests.get(name)!),
    label: `the ${name} of some ${rules.schema.nouns[rules.levelOf(name)]}`,
    load: () => ({
      async *[Symbol.asyncIterator]() {
        for await (const inputs of branchInputs(engine, tree, [name])) yield inputs[name];
      },
    }),
  });
  const sources = new Map([...root.sources, ...names.map((name) => [name, across(name)] as const)]);
  const node = { ...root, sources };
  return { node, last, steps: stepsOf(node, root.outside ?? new Map(), rules), stored: new Map() };
}
