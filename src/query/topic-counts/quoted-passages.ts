// Lists the passages under a topic, each once, however many copies of a form letter or coders have it.

import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { commentLink } from '../../../rules/comment-link.ts';
import type { CountedPosition } from '../../../rules/topics/position.ts';
import type { RolledComment } from '../../stores/groups/roll.ts';
import { markOf } from '../coded/selection.ts';
import { type Coding, inReadingOrder } from '../excerpts/coding.ts';
import type { Quoter } from '../topics/quoter.ts';
import type { CodedScope } from './coded-scope.ts';
import { type Tally, tallyOf } from './tally.ts';

// A comment that was coded as a whole is cited, and not quoted, if it is longer than this.
const LONGEST_WHOLE_QUOTE = 1500;

// Comments are read synchronously, so quoting yields this often to let a signal or another request in.
const QUOTES_PER_TURN = 50;

export interface HeldCoding {
  /** It is on a comment in scope, so it can be quoted from there. */
  readonly coding: Coding;
  /** Returns every comment in scope that it counts for. */
  readonly holders: () => readonly RolledComment[];
}

export interface QuotedPassage {
  /** The comment that it is quoted from. */
  readonly comment: RolledComment;
  readonly holders: readonly RolledComment[];
  readonly copies: Tally;
  readonly position: CountedPosition;
  readonly suggestedBy: string | null;
  /** Null for a long comment that was coded as a whole. */
  readonly quote: string | null;
  readonly citation: string;
  readonly url: string | null;
}

/** Returns the selected codings under exactly these topics, in reading order. It reads no text. */
export function codingsUnder(
  { reader, selection, find, isSelected, withSuggestions }: CodedScope,
  topics: readonly string[],
): HeldCoding[] {
  const dockets = selection.map(({ id }) => ({ id }));
  const held: HeldCoding[] = [];
  const suggested = withSuggestions ? 'include' : 'exclude';
  for (const coding of topics.flatMap((topic) => reader.list({ selection: dockets, topic, suggested }))) {
    if (!isSelected(markOf(coding))) continue;
    const own = coding.state === 'placed' ? find(coding.docket, coding.comment) : undefined;
    const holders = (): RolledComment[] => {
      const members = coding.shared === null ? [] : reader.held.holdersOf(coding.shared);
      return [...new Set([own ?? [], members.flatMap((id) => find(coding.docket, id) ?? [])].flat())];
    };
    const first = own ?? holders()[0];
    if (!first) continue;
    const inMember = {
      comment: first.comment,
      codedOn: coding.comment,
      state: 'placed',
      start: null,
      end: null,
    } as const;
    held.push({ coding: own ? coding : { ...coding, ...inMember }, holders });
  }
  return held.sort((a, b) => inReadingOrder(a.coding, b.coding));
}

export async function passagesUnder(
  scope: CodedScope,
  quoter: Quoter,
  topic: string,
  signal?: AbortSignal,
): Promise<QuotedPassage[]> {
  const passages = new Map<
    string,
    Omit<QuotedPassage, 'copies' | 'holders'> & { holders: RolledComment[] }
  >();
  for (const [at, { coding, holders }] of codingsUnder(scope, [topic]).entries()) {
    if (at % QUOTES_PER_TURN === 0) await setImmediate(undefined, { signal });
    const excerpt = await quoter.quote(scope.reader, coding);
    if (!excerpt) continue;
    const held = holders();
    const comment = held[0]!;
    const { position } = markOf(coding);
    const { quote, whole, citation, suggested, by } = excerpt;
    const source = comment.groupRowId ?? `${comment.docket}/${comment.comment}`;
    const key = createHash('sha256')
      .update(JSON.stringify([source, position, suggested, quote]))
      .digest('base64');
    if (!passages.has(key)) {
      passages.set(key, {
        comment,
        holders: [],
        position,
        suggestedBy: suggested ? by : null,
        quote: whole && quote.length > LONGEST_WHOLE_QUOTE ? null : quote,
        citation,
        url: commentLink(comment.comment),
      });
    }
    const all = passages.get(key)!.holders;
    for (const holder of held) all.push(holder);
  }
  return Array.from(passages.values(), (passage) => {
    const holders = [...new Set(passage.holders)];
    return { ...passage, holders, copies: tallyOf(holders, scope.adder) };
  });
}
