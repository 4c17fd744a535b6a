// Says who answered each part of a docket's notices.

import { noticePartOf } from '../../rules/notice/topics.ts';
import type { ListedTopic } from '../../rules/topics/topic.ts';
import { lineagesOf } from '../query/coded/selection.ts';
import { type CodedScope, withCodedScope } from '../query/topic-counts/coded-scope.ts';
import { byName, commentersOf } from '../query/topic-counts/commenters.ts';
import type { MarkedSet } from '../query/topic-counts/marked-comments.ts';
import type { RolledComment } from '../stores/groups/roll.ts';
import type { Context } from '../workspace/context.ts';
import { findDocket } from './dockets.ts';

export interface Answerer {
  /** Null for a comment that names nobody. */
  readonly name: string | null;
  /** The first of their comments that answers the part. */
  readonly id: string;
  /** Nobody has confirmed any of their passages here. */
  readonly suggested: boolean;
}

export interface AnsweredPart extends Pick<ListedTopic, 'id' | 'title' | 'description'> {
  /** How many parts it is within. */
  readonly depth: number;
  /** The comments with a confirmed excerpt in this part or its own parts. */
  readonly confirmed: number;
  /** The comments that have only suggestions there. */
  readonly suggested: number;
  /** Who answered this part itself, organizations first. A form letter is named by one of its senders. */
  readonly answerers: readonly Answerer[];
  /** The comments on this part itself whose senders are not among `answerers`. */
  readonly others: number;
}

// Naming a comment reads its record, and nobody reads a longer list.
const MOST_NAMED = 200;

/** Says of each comment whether it has only suggestions. */
type Answers = Map<RolledComment, boolean>;

function answersByTopic(
  sets: readonly MarkedSet[],
  topicsOf: (topic: string) => readonly string[],
): Map<string, Answers> {
  const byTopic = new Map<string, Answers>();
  for (const { mark, comments } of sets) {
    for (const id of topicsOf(mark.topic)) {
      const answers: Answers = byTopic.get(id) ?? new Map();
      byTopic.set(id, answers);
      for (const comment of comments) answers.set(comment, mark.suggested && answers.get(comment) !== false);
    }
  }
  return byTopic;
}

/** Confirmed answers come first. */
function toName(answers: Answers): RolledComment[] {
  const distinct = new Map<number | RolledComment, RolledComment>();
  for (const [comment] of [...answers].sort(([, a], [, b]) => Number(a) - Number(b))) {
    const text = comment.groupRowId ?? comment;
    if (!distinct.has(text) && distinct.size < MOST_NAMED) distinct.set(text, comment);
  }
  return [...distinct.values()];
}

async function answeredParts(scope: CodedScope): Promise<AnsweredPart[]> {
  const parts = scope.topics.filter(noticePartOf);
  const ids = new Set(parts.map(({ id }) => id));
  const lineages = lineagesOf(scope.outline);
  const partsAround = new Map(
    Array.from(lineages, ([id, lineage]) => [id, lineage.filter((one) => ids.has(one))]),
  );
  // A subtopic of the user's own counts as the part that it is under.
  const partOf = (topic: string): string[] => partsAround.get(topic)!.slice(0, 1);
  const own = answersByTopic(scope.sets, partOf);
  const within = answersByTopic(scope.sets, (topic) => partsAround.get(topic)!);
  const shown = answersByTopic(
    scope.sets.map((set) => ({
      ...set,
      comments: set.comments.filter((one) => scope.shownMarksOf(one).includes(set.mark)),
    })),
    partOf,
  );
  const named = new Map(Array.from(shown, ([id, answers]) => [id, toName(answers)]));
  const commenters = await commentersOf(scope.searching, [...new Set([...named.values()].flat())]);

  return parts.map(({ id, title, description }) => {
    const answers: Answers = shown.get(id) ?? new Map();
    const all = [...(within.get(id)?.values() ?? [])];
    const suggested = all.filter(Boolean).length;
    let others = own.get(id)?.size ?? 0;
    const answerers = [...new Set(named.get(id)?.map((comment) => commenters.get(comment)!))]
      .sort(byName)
      .map(({ name, comments }) => {
        const theirs = comments.filter((comment) => answers.has(comment));
        others -= theirs.length;
        return { name, id: theirs[0]!.comment, suggested: theirs.every((comment) => answers.get(comment)) };
      });
    const depth = partsAround.get(id)!.length - 1;
    return { id, title, description, depth, confirmed: all.length - suggested, suggested, answerers, others };
  });
}

export const noticeAnswers = (context: Context, docket: string): Promise<AnsweredPart[]> =>
  withCodedScope(
    context,
    { targets: [`docket:${findDocket(context, docket)}`], suggested: true },
    answeredParts,
  );
