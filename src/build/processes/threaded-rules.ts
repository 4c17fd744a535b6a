// The rules that a large build runs on a second thread.

import type { StepContext } from '../../../graph/rule.ts';
import type { AnyRuleDefinition, DocketValues } from '../../../rules/define.ts';
import { groupsRule } from '../../../rules/groups.ts';
import { suggestRule } from '../../../rules/suggest.ts';
import type { NoticeToLink } from '../../../rules/suggest/suggester.ts';

export type Inputs = Readonly<Record<string, unknown>>;

/** Inputs that are the same for a whole docket. They are large, so they are sent to the thread once. */
export interface DocketInputs {
  /** The first named input must be a new object whenever any of them has changed. */
  readonly names: readonly [string, ...string[]];
  /** Turns them into plain data. */
  pack(inputs: Inputs, context: StepContext): Promise<unknown>;
  unpack(packed: unknown): Inputs;
}

export interface ThreadedRule {
  /** The rule returns plain data, depends on no setting, and uses nothing of its step's context. */
  readonly rule: AnyRuleDefinition;
  /** The rule's other inputs must be plain data. */
  readonly docketInputs?: DocketInputs;
}

const SUGGESTERS_INPUTS: DocketInputs = {
  names: ['topicCues', 'noticeText', 'learnedFile'],
  async pack({ topicCues, noticeText, learnedFile }, context) {
    return {
      topicCues,
      learnedFile,
      notices: await (noticeText as DocketValues['noticeText']).read(context),
    };
  },
  unpack(packed) {
    const { notices, ...others } = packed as { notices: readonly NoticeToLink[] };
    return { ...others, noticeText: { read: async () => notices } };
  },
};

const THREADED_RULES: readonly ThreadedRule[] = [
  { rule: groupsRule },
  { rule: suggestRule(), docketInputs: SUGGESTERS_INPUTS },
];

export const threadedRuleNamed = (name: string): ThreadedRule | undefined =>
  THREADED_RULES.find(({ rule }) => rule.name === name);

/** `packed` is given only if the docket's inputs differ from those of the rule's last step. */
export type ThreadedStep = readonly [rule: string, inputs: Inputs, packed?: unknown];
