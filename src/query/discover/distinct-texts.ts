// Reads a docket's distinct texts: each form letter once, what each member adds to it, and every other comment.

import { setImmediate } from 'node:timers/promises';
import type { Range } from '../../../rules/document/plain-text.ts';
import type { NoticeWords } from '../../../rules/notice/words.ts';
import { commentTextOf, flowAt, type PlainComment, quoteAt } from '../../../rules/topics/comment-text.ts';
import { flattened } from '../../safe-text.ts';
import type { DistinctComment } from '../../stores/groups/distinct-comments.ts';
import type { FoundComment } from '../../stores/index/index-reader.ts';
import type { Readers } from '../search/filters/filter.ts';
import type { Citer } from '../search/hits/cite.ts';
import { spotOf } from '../search/hits/running-text.ts';
import { type Sentence, sentencesIn, Wording } from './sentences.ts';

// Reading stops after this much, which is about 8,000 pages.
const MOST_CHARACTERS = 20_000_000;
// A longer comment uses up no more than this, so that a few huge files do not end the reading.
const MOST_CHARACTERS_CHARGED = 1_000_000;
const COMMENTS_PER_TURN = 100;

export interface Source {
  readonly readers: Readers;
  readonly docket: string;
  readonly notice: NoticeWords;
  readonly citer: Citer;
}

export interface ReadComment {
  readonly found: FoundComment;
  readonly plain: PlainComment;
}

export interface DistinctText extends ReadComment {
  /** For an addition, only the sentences that no member of its group had before it. */
  readonly sentences: readonly Sentence[];
  readonly isAddition: boolean;
}

export interface CitedQuote {
  /** The comment. */
  readonly id: string;
  readonly submitter: string | null;
  readonly quote: string;
  readonly file: string | null;
  readonly page: number | null;
  readonly citation: string;
}

export async function readComment(
  { readers, docket }: Source,
  comment: string,
): Promise<ReadComment | undefined> {
  const rows = await readers.index.rowsOf({ docket, comment });
  return rows?.comment
    ? { found: { ...rows.comment, docket, comment }, plain: commentTextOf(rows) }
    : undefined;
}

/** Yields the first comments of a list, up to a fixed amount of text. */
export async function* readInTurn<Item extends { readonly comment: string }>(
  source: Source,
  items: readonly Item[],
): AsyncGenerator<[Item, ReadComment | undefined]> {
  let room = MOST_CHARACTERS;
  for (const [at, item] of items.entries()) {
    if (room <= 0) return;
    if (at % COMMENTS_PER_TURN === 0) await setImmediate();
    const read = await readComment(source, item.comment);
    room -= Math.min(read?.plain.text.length ?? 0, MOST_CHARACTERS_CHARGED);
    yield [item, read];
  }
}

/** Yields undefined for a comment that is empty, or that adds nothing to its group. */
export async function* distinctTexts(
  source: Source,
  comments: readonly DistinctComment[],
): AsyncGenerator<DistinctText | undefined> {
  const campaigns = new Map<number, Wording>();
  for await (const [{ groupRowId }, read] of readInTurn(source, comments)) {
    let sentences = read ? sentencesIn(read.plain, source.notice) : [];
    const isAddition = groupRowId !== null && campaigns.has(groupRowId);
    if (groupRowId !== null && read) {
      if (!isAddition) campaigns.set(groupRowId, new Wording());
      sentences = campaigns.get(groupRowId)!.add(sentences);
    }
    if (isAddition) sentences = sentences.filter(({ isProse }) => isProse);
    yield read && sentences.length > 0 ? { ...read, sentences, isAddition } : undefined;
  }
}

export function citedQuote(
  { readers, citer }: Source,
  { found, plain }: ReadComment,
  [start, end]: Range,
): CitedQuote {
  const [first] = flowAt(plain, start);
  const pieces = plain.pieces.filter(({ at }) => at >= first && at < end);
  const { id, submitter, file, page, citation } = citer.spot(
    readers,
    found,
    spotOf({ pieces }, [start, end]),
  );
  return { id, submitter, quote: flattened(quoteAt(plain, start, end)), file, page, citation };
}
