// Measures each kind of suggestion against people's coding.

import type { StoredLearning } from '../../../rules/learn/stored.ts';
import { suggestedTextOf } from '../../../rules/suggest/comment-suggester.ts';
import { learnedCuesIn } from '../../../rules/suggest/learned.ts';
import { likeCoded } from '../../../rules/suggest/like-coded.ts';
import { SUGGESTED_BY } from '../../../rules/suggest/suggestion.ts';
import type { ListedTopic, Outline } from '../../../rules/topics/topic.ts';
import { plainCommentOf } from '../../query/excerpts/stores.ts';
import { byBasis, compare, type SuggestionKind } from '../../query/learning/compare.ts';
import { WithCopies } from '../../query/learning/copies.ts';
import {
  type Accuracy,
  kindAccuracyOf,
  type Measurement,
  measurementOf,
} from '../../query/learning/measure.ts';
import { sampleIn } from '../../query/learning/sample.ts';
import { withWorkedOn, type WorkedOn } from '../../query/learning/worked-on.ts';
import { workIn } from '../../query/review/work.ts';
import type { StoredExcerpt } from '../../stores/bib/own-work/stored-excerpt.ts';
import type { IndexReader } from '../../stores/index/index-reader.ts';
import { SuggestionReader } from '../../stores/suggestions/read-suggestions.ts';
import type { Context } from '../../workspace/context.ts';
import { readLearned } from '../../workspace/formats/learned-file.ts';
import { readOutline } from '../../workspace/formats/topics-file.ts';
import { selectHeld } from '../../workspace/targets/targets.ts';
import { awaitingModel } from './awaiting-model.ts';

export interface AccuracyOptions {
  /** Dockets or comments. The default is every tracked docket. */
  readonly targets?: readonly string[];
}

function byDocket<Value>(valueOf: (docket: string) => Value): (docket: string) => Value {
  const values = new Map<string, Value>();
  return (docket) => values.get(docket) ?? values.set(docket, valueOf(docket)).get(docket)!;
}

const topicsWhere = (
  outline: Outline,
  isCovered: (topic: ListedTopic) => unknown,
): SuggestionKind['topicsIn'] =>
  byDocket((docket) =>
    outline
      .forDocket(docket)
      .list.filter(isCovered)
      .map(({ id }) => id),
  );

/** A kind that has made no suggestion is left out, since it may never have run. */
function storedKinds(
  outline: Outline,
  reader: SuggestionReader,
  dockets: readonly string[],
  unanswered: ReadonlySet<WorkedOn>,
): SuggestionKind[] {
  return SUGGESTED_BY.filter((by) => by !== 'learned' && reader.counts({ dockets, by }).length > 0).map(
    (by) => ({
      by,
      topicsIn: topicsWhere(
        outline,
        (topic) => by === 'model' || (by === 'query' ? topic.query : topic.notice),
      ),
      async suggestedIn(worked) {
        if (by === 'model' && unanswered.has(worked)) return undefined;
        const { id, item } = worked.comment;
        return Array.from(reader.marks({ dockets: [item.docket], comment: id, by }), ({ topic }) => topic);
      },
    }),
  );
}

/** The file is applied here, because the stored suggestions may be those of an earlier file, which was taught other comments. */
async function learnedKind(
  context: Context,
  outline: Outline,
  index: IndexReader,
  learned: StoredLearning,
): Promise<SuggestionKind> {
  const taught = new WithCopies();
  for (const [docket, ids] of Object.entries(learned.taught)) {
    const { comments } = await workIn(context, docket);
    for (const id of Object.keys(ids)) if (comments.has(id)) taught.add(comments.get(id)!);
  }
  const suggesterOf = byDocket((docket) =>
    likeCoded(learnedCuesIn(outline.forDocket(docket), docket), learned),
  );
  return {
    by: 'learned',
    topicsIn: topicsWhere(outline, ({ id }) => learned.topics.names.includes(id)),
    async suggestedIn({ comment }) {
      const { docket } = comment.item;
      const text = taught.has(comment) ? undefined : await plainCommentOf(index, docket, comment.id);
      return text && suggesterOf(docket)(suggestedTextOf(text)).map(({ topic }) => topic);
    },
  };
}

function assistantOf({ kind, by, suggestedBy }: StoredExcerpt): string | null {
  if (kind === 'suggested') return by;
  return SUGGESTED_BY.some((name) => name === suggestedBy) ? null : suggestedBy;
}

/** Nothing says which comments an assistant looked at, so it is measured on those in which it suggested something. */
function assistantKinds(outline: Outline, all: readonly WorkedOn[]): SuggestionKind[] {
  const names = new Set(all.flatMap(({ own }) => own.flatMap((excerpt) => assistantOf(excerpt) ?? [])));
  return [...names].toSorted().map((by) => ({
    by,
    topicsIn: topicsWhere(outline, () => true),
    async suggestedIn({ own, shared }) {
      const topics = [...own, ...shared()].filter((one) => assistantOf(one) === by).map(({ topic }) => topic);
      return topics.length > 0 ? topics : undefined;
    },
  }));
}

function crossValidationOf(outline: Outline, { topics, tallies, vocabulary }: StoredLearning): Measurement {
  const listed = outline.list.filter(({ id }) => topics.names.includes(id));
  const byTopic = new Map(listed.map(({ id }) => [id, tallies[topics.names.indexOf(id)]!]));
  return measurementOf('cross-validation', [kindAccuracyOf('learned', vocabulary.passages, byTopic)]);
}

export async function accuracy(context: Context, { targets = [] }: AccuracyOptions = {}): Promise<Accuracy> {
  const { layout } = context;
  const selection = selectHeld(context, targets);
  const [outline, learned, sample] = [
    await readOutline(layout),
    readLearned(layout),
    await sampleIn(context),
  ];
  const order = outline.list.map(({ id }) => id);
  const measurements: Measurement[] = [];
  await withWorkedOn(context, selection, async (all, index) => {
    const reader = new SuggestionReader(layout);
    try {
      const kinds = [
        ...storedKinds(
          outline,
          reader,
          selection.map(({ id }) => id),
          await awaitingModel(context, all),
        ),
        ...(learned ? [await learnedKind(context, outline, index, learned)] : []),
        ...assistantKinds(outline, all),
      ];
      for (const [basis, comments] of byBasis(
        all,
        sample.map(({ comment }) => comment),
      )) {
        const measured = [];
        for (const kind of kinds) measured.push((await compare(kind, basis, comments, order)) ?? []);
        if (measured.flat().length > 0) measurements.push(measurementOf(basis, measured.flat()));
      }
    } finally {
      reader.close();
    }
  });
  if (learned && selection.some(({ id }) => id in learned.taught))
    measurements.push(crossValidationOf(outline, learned));
  const drawn = sample.filter(({ comment }) =>
    selection.some(
      ({ id, comments }) => id === comment.item.docket && (comments?.includes(comment.id) ?? true),
    ),
  );
  return {
    measurements,
    sample: { drawn: drawn.length, toRead: drawn.filter(({ isRead }) => !isRead).length },
  };
}
