// Adds the sections and questions of a docket's notices to the outline.

import { flatten, readNotice, slugOf } from '../../rules/notice/parts.ts';
import { noticePartOf } from '../../rules/notice/topics.ts';
import type { Outline, Topic } from '../../rules/topics/topic.ts';
import { PipelineError } from '../errors.ts';
import { freeId, type PartTopic, topicsOfParts } from '../query/notices/notice-topics.ts';
import { type IndexedNotice, readNotices } from '../query/notices/read-notices.ts';
import type { Context } from '../workspace/context.ts';
import { addTopics, readOutline } from '../workspace/formats/topics-file.ts';
import { selectHeld } from '../workspace/targets/targets.ts';

export interface FromNoticeOptions {
  /** The dockets. By default, each docket that has a notice. */
  readonly targets?: readonly string[];
  /** Also adds the parts that are missing from a notice that is already in the outline. */
  readonly restore?: boolean;
  readonly dryRun?: boolean;
}

export interface OutlinedNotice {
  readonly docket: string;
  /** The notice's Federal Register number. */
  readonly id: string;
  readonly title: string | null;
  /** What the notice has. Sections of the regulations count as sections, and sub-questions as questions. */
  readonly sections: number;
  readonly questions: number;
  /** The new topics, with their subtopics. */
  readonly added: readonly Topic[];
  /** How many parts have no topic, because theirs were deleted. */
  readonly leftOut: number;
}

export interface FromNoticeResult {
  readonly dryRun: boolean;
  readonly notices: readonly OutlinedNotice[];
  /** The dockets that have no notice with any text. */
  readonly withoutNotice: readonly string[];
}

const noNotice = (dockets: readonly string[]): PipelineError =>
  new PipelineError(
    'no-notice',
    dockets.length === 1 ? `No notice of ${dockets[0]} has been read.` : 'No notice has been read.',
    `"pipeline build" fetches the notices that a docket names. To use your own copy, in XML, HTML or PDF, run: pipeline add <file> --notice ${dockets.length === 1 ? dockets[0] : '<docket>'}, and then build.`,
  );

/** Returns the ids of a notice's topics, by the key of their part. */
const heldTopics = ({ list }: Outline, document: string): Map<string, string> =>
  new Map(
    list.flatMap((topic) => {
      const named = noticePartOf(topic);
      return named?.document === document ? [[named.part, topic.id] as const] : [];
    }),
  );

/** Lists the topics that the outline lacks, under the id of each one's parent. */
function missingOf(
  topics: readonly PartTopic[],
  held: ReadonlyMap<string, string>,
  parent?: string,
): [string | undefined, PartTopic[]][] {
  const idOf = ({ notice }: PartTopic): string | undefined => held.get(notice.part ?? '');
  // The user may have moved a subtopic elsewhere before deleting its parent.
  const pruned = (all: readonly PartTopic[]): PartTopic[] =>
    all.filter((topic) => !idOf(topic)).map((topic) => ({ ...topic, topics: pruned(topic.topics) }));
  const below = (all: readonly PartTopic[]): [string | undefined, PartTopic[]][] =>
    all.flatMap((topic) => (idOf(topic) ? missingOf(topic.topics, held, idOf(topic)) : below(topic.topics)));
  const missing = pruned(topics);
  return missing.length > 0 ? [[parent, missing], ...below(topics)] : below(topics);
}

/** Topics of several notices would be hard to tell apart, so each notice then gets a topic of its own. */
function underOwnTopic(
  { id, title }: IndexedNotice,
  topics: readonly PartTopic[],
  taken: Set<string>,
): PartTopic {
  const named = title ? `${title} (${id})` : `Notice ${id}`;
  return { id: freeId(`notice-${slugOf(id, 6)}`, taken), title: named, notice: { document: id }, topics };
}

export async function topicsFromNotice(
  context: Context,
  { targets = [], restore = false, dryRun = false }: FromNoticeOptions = {},
): Promise<FromNoticeResult> {
  const { layout } = context;
  const dockets = selectHeld(context, targets).map(({ id }) => id);
  const outline = await readOutline(layout);
  const ids = new Set(outline.list.map(({ id }) => id.toLowerCase()));
  const [notices, withoutNotice]: [OutlinedNotice[], string[]] = [[], []];
  for (const docket of dockets) {
    const read = (await readNotices(context, docket)).map((stored) => ({
      stored,
      parts: readNotice(stored).parts,
    }));
    if (read.length === 0) withoutNotice.push(docket);
    const hasSeveral = read.filter(({ parts }) => parts.length > 0).length > 1;
    for (const { stored, parts } of read) {
      const held = heldTopics(outline.forDocket(docket), stored.id);
      const all = flatten(parts);
      // A restored topic gets its old id back, under which its excerpts still are.
      const taken = new Set([...ids].filter((id) => ![...held.values()].includes(id)));
      const own = topicsOfParts(parts, stored.id, taken);
      const isWrapped = own.length > 0 && (held.size === 0 ? hasSeveral : held.has(''));
      const topics = isWrapped ? [underOwnTopic(stored, own, taken)] : own;
      const isLeftAlone = held.size > 0 && !restore;
      const added: Topic[] = [];
      for (const [parent, missing] of isLeftAlone ? [] : missingOf(topics, held)) {
        const limited = missing.map((topic) => (parent ? topic : { ...topic, dockets: [docket] }));
        const result = await addTopics(layout, limited, { parent, dryRun });
        added.push(...result.added);
        for (const { id } of result.outline.list) ids.add(id.toLowerCase());
      }
      const questions = all.filter(({ kind }) => kind === 'question').length;
      const leftOut = isLeftAlone ? all.filter(({ key }) => !held.has(key)).length : 0;
      notices.push({
        docket,
        id: stored.id,
        title: stored.title,
        sections: all.length - questions,
        questions,
        added,
        leftOut,
      });
    }
  }
  if (notices.length === 0) throw noNotice(dockets);
  return { dryRun, notices, withoutNotice };
}
