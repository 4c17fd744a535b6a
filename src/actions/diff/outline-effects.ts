// Works out which rules an edit of the outline makes stale, docket by docket.

import { isDeepStrictEqual } from 'node:util';
import type { RuleSet } from '../../../graph/rule-set.ts';
import { Outline } from '../../../rules/topics/topic.ts';
import { outlineInputs } from '../../build/forest/topic-inputs.ts';
import type { Side } from './side.ts';

const INPUTS = ['topicList', 'topicCues'] as const;

/** Each list holds the names of rules. */
export type OutlineEffects = (docket: string) => {
  /** Their own part of the outline has changed. */
  readonly edited: readonly string[];
  /** Those, and the rules that depend on them. */
  readonly reached: readonly string[];
  /** They have no step in the docket, because the outline has nothing for them. */
  readonly idle: readonly string[];
};

export function outlineEffects(base: Side, head: Side, rules: RuleSet, hasLearned: boolean): OutlineEffects {
  const taking = (inputs: readonly string[]): string[] =>
    rules.names.filter((name) => rules.get(name)!.inputs.some((input) => inputs.includes(input)));
  // A lock does not say what the outline was, so it is taken to be unchanged.
  const outlines = [base.outline === undefined ? head.outline : base.outline, head.outline];
  return (docket) => {
    const [before, after] = outlines.map((outline) =>
      outlineInputs(outline ?? new Outline(), docket, rules, hasLearned),
    );
    const edited = taking(INPUTS.filter((name) => !isDeepStrictEqual(before![name], after![name])));
    const idle = taking(INPUTS.filter((name) => after![name] === undefined));
    return { edited, reached: rules.withDependents(edited), idle: rules.withDependents(idle) };
  };
}
