// Draws the blind sample: distinct texts that nobody has read or coded, at random.

import { checkCount } from '../../option-checks.ts';
import { WithCopies } from '../../query/learning/copies.ts';
import { sampleIn } from '../../query/learning/sample.ts';
import { withWorkedOn } from '../../query/learning/worked-on.ts';
import { progressIn } from '../../query/review/progress.ts';
import { leadOf, type WorkComment } from '../../query/review/work.ts';
import { editBib } from '../../stores/bib/edit-bib.ts';
import { addToSample, removeFromSample, type Sampled } from '../../stores/bib/review/blind-sample.ts';
import type { Context } from '../../workspace/context.ts';
import type { WriterOptions } from '../../workspace/exclusively.ts';
import { readLearned } from '../../workspace/formats/learned-file.ts';
import { personOf } from '../../workspace/person.ts';
import { selectHeld } from '../../workspace/targets/targets.ts';
import type { ReviewOptions } from './review.ts';

export interface SampleOptions extends ReviewOptions, WriterOptions {
  /** The person who draws the sample, for the log. */
  readonly as?: string;
}

export interface SampleResult {
  readonly added: number;
  readonly released: number;
  /** The sample in scope. It is smaller than was asked for if too few texts were left to draw from. */
  readonly comments: readonly { readonly id: string; readonly docket: string; readonly isRead: boolean }[];
}

const refOf = ({ id, item }: WorkComment): Sampled => ({ docket: item.docket, comment: id });

const shuffled = <Item>(items: readonly Item[]): Item[] =>
  items
    .map((item) => ({ item, key: Math.random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);

/** Fills the sample in scope up to `size`. A size of 0 releases it, and no other size makes it smaller. */
export async function drawSample(
  context: Context,
  size: number,
  options: SampleOptions = {},
): Promise<SampleResult> {
  checkCount('--sample', size, 0);
  const { layout, environment } = context;
  const { targets = [], as, ...editing } = options;
  const by = personOf(environment, as);
  const selection = selectHeld(context, targets);
  const dockets = await progressIn(context, selection);
  const items = new Set(dockets.flatMap((progress) => progress.items()));
  const sample = await sampleIn(context);
  const drawn = sample.filter(({ comment }) => items.has(comment.item));

  const worked = await withWorkedOn(context, selectHeld(context, []), async (all) =>
    all.map(({ comment }) => comment),
  );
  const taken = new WithCopies([...worked, ...sample.map(({ comment }) => comment)]);
  const taught = readLearned(layout)?.taught ?? {};
  for (const { work } of dockets)
    for (const [id, comment] of work.comments)
      if (Object.hasOwn(taught[work.docket] ?? {}, id)) taken.add(comment);
  // Each distinct text has one chance, however many copies it has.
  const free = [...items]
    .filter(({ kind }) => kind !== 'addition')
    .map(leadOf)
    .filter((comment) => comment.length > 0 && taken.add(comment));
  const added = shuffled(free).slice(0, Math.max(0, size - drawn.length));
  const released = size === 0 ? drawn.splice(0) : [];
  await editBib(layout, { ...editing, by }, (edit) => {
    for (const comment of added) addToSample(edit, refOf(comment), comment.body);
    for (const { comment } of released) removeFromSample(edit, refOf(comment));
  });
  const comments = [...drawn, ...added.map((comment) => ({ comment, isRead: false }))]
    .map(({ comment: { id, item }, isRead }) => ({ id, docket: item.docket, isRead }))
    .sort((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true }));
  return { added: added.length, released: released.length, comments };
}
