// Learns from people's coding, and stores the result for the `suggest` rule.

import { type Example, isCoded } from '../../../rules/learn/examples.ts';
import {
  countExamples,
  FEWEST_PASSAGES,
  FEWEST_PER_TOPIC,
  isLearnable,
  learn as learnFrom,
  type TopicExamples,
} from '../../../rules/learn/learn.ts';
import { totalOf } from '../../../rules/learn/train.ts';
import type { Position } from '../../../rules/topics/position.ts';
import { PipelineError } from '../../errors.ts';
import { WithCopies } from '../../query/learning/copies.ts';
import { gather } from '../../query/learning/gather.ts';
import { type Figures, figuresOf } from '../../query/learning/measure.ts';
import { docketsOnSubject } from '../../query/learning/related-dockets.ts';
import { sampleIn } from '../../query/learning/sample.ts';
import { withWorkedOn } from '../../query/learning/worked-on.ts';
import type { Context } from '../../workspace/context.ts';
import { exclusively, type WriterOptions } from '../../workspace/exclusively.ts';
import { checkLearnedVersion, writeLearned } from '../../workspace/formats/learned-file.ts';
import { readOutline } from '../../workspace/formats/topics-file.ts';
import { selectHeld } from '../../workspace/targets/targets.ts';

export interface LearnOptions extends WriterOptions {
  /** Learns only from these dockets or comments. The default is every tracked docket. */
  readonly targets?: readonly string[];
}

export interface LearnResult {
  /** False if the file already held the same. Otherwise the next build brings the suggestions up to date. */
  readonly changed: boolean;
  /** The comments that were learned from, and those that were held out as the blind sample or its copies. */
  readonly comments: number;
  readonly heldOut: number;
  /** Distinct passages that are under a topic, and distinct passages that were rejected, or read and left uncoded. */
  readonly examples: number;
  readonly counterexamples: number;
  /** Every topic of the outline, in its order. */
  readonly topics: readonly (TopicExamples & { readonly learned: boolean })[];
  readonly positions: readonly Position[];
  /** In any other docket, a comment gets a suggestion only if its own words are on the subject. */
  readonly dockets: readonly string[];
  readonly crossValidation: Figures;
}

function tooLittle(
  all: readonly Example[],
  topics: readonly TopicExamples[],
  heldOut: number,
): PipelineError {
  const best = topics.toSorted((a, b) => b.examples - a.examples)[0];
  const found = best?.examples
    ? `There are ${all.length}, and the leading topic, ${best.topic}, has ${best.examples} under it and ${best.counterexamples} not.`
    : `No topic of topics.yaml has an excerpt${heldOut > 0 ? ' outside the blind sample' : ''}.`;
  return new PipelineError(
    'too-little-coding',
    `Too little coding to learn from: it takes at least ${FEWEST_PASSAGES} different passages, with ${FEWEST_PER_TOPIC} under one topic and ${FEWEST_PER_TOPIC} not. ${found}`,
    'Code more excerpts, reject wrong suggestions, or mark uncoded comments as read. About 20 excerpts for each topic give useful suggestions.',
  );
}

/** Call this with the writer lock held. */
export async function learnWhileLocked(context: Context, options: LearnOptions): Promise<LearnResult> {
  const { layout } = context;
  checkLearnedVersion(layout);
  const outline = await readOutline(layout);
  const sample = new WithCopies((await sampleIn(context)).map(({ comment }) => comment));
  return withWorkedOn(context, selectHeld(context, options.targets ?? []), async (worked, index) => {
    const usable = worked.filter(({ comment }) => !sample.has(comment));
    const heldOut = worked.length - usable.length;
    const { examples, taught, codedIn } = await gather(index, usable, options.signal);
    const all = examples.all();
    const topics = outline.list.map(({ id }) => countExamples(all, id));
    const learnable = topics.filter(isLearnable).map(({ topic }) => topic);
    if (all.length < FEWEST_PASSAGES || learnable.length === 0) throw tooLittle(all, topics, heldOut);

    const learned = learnFrom(examples, learnable);
    const dockets = await docketsOnSubject(index, learned, codedIn);
    options.signal?.throwIfAborted();
    const coded = all.filter(isCoded).length;
    return {
      changed: writeLearned(layout, { ...learned, dockets, taught }),
      comments: Object.values(taught).reduce((sum, comments) => sum + Object.keys(comments).length, 0),
      heldOut,
      examples: coded,
      counterexamples: all.length - coded,
      topics: topics.map((topic) => ({ ...topic, learned: isLearnable(topic) })),
      positions: (learned.positions?.names ?? []) as Position[],
      dockets,
      crossValidation: figuresOf(totalOf(learned.tallies)),
    };
  });
}

/** The lock keeps a build from withdrawing a comment between its being read here and the file's being written. */
export const learn = (context: Context, options: LearnOptions = {}): Promise<LearnResult> =>
  exclusively(context.layout, 'topics --learn', options, () => learnWhileLocked(context, options));
