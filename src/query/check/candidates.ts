// Lists the passages that may hold a quotation, by searching for short phrases from all along it.

import { wordsOf } from '../../../rules/language/words.ts';
import type { CommentSet } from '../../stores/index/tables/comment-set.ts';
import { isHeading } from '../../stores/index/tables/schema.ts';
import { requestOf } from '../search/filters/options.ts';
import { findMatches, hitsIn } from '../search/matching/matching.ts';
import type { Searching } from '../search/matching/searching.ts';
import type { Element } from './pattern.ts';

const MOST_PHRASES = 12;
const LONGEST_PHRASE = 4;

export interface Candidate {
  readonly passage: number;
  /** Grows with the number and the rarity of the phrases that the passage and the next one hold. */
  readonly score: number;
}

/** The phrases are short enough that one wrong word leaves most of them whole. */
function phrasesOf(pattern: readonly Element[]): string[] {
  const runs: string[][] = [[]];
  for (const element of pattern) {
    if (element.kind === 'gap' || element.shape) runs.push([]);
    else runs.at(-1)!.push(...wordsOf(element.key));
  }
  const size = Math.min(Math.max(Math.floor(runs.flat().length / 3), 2), LONGEST_PHRASE);
  const phrases = runs.flatMap((words) =>
    Array.from({ length: Math.ceil(words.length / size) }, (_, at) =>
      words.slice(Math.max(0, Math.min(at * size, words.length - size)), (at + 1) * size).join(' '),
    ),
  );
  const step = Math.ceil(phrases.length / MOST_PHRASES);
  return [...new Set(phrases.filter((_, at) => at % step === 0))];
}

/** Returns the likeliest first. */
export async function candidatesFor(
  { index, scope }: Searching,
  pattern: readonly Element[],
  within?: CommentSet,
): Promise<Candidate[]> {
  const weights: number[] = [];
  /** For each passage, a bit for each phrase that it holds. */
  const held = new Map<number, number>();
  for (const [bit, phrase] of phrasesOf(pattern).entries()) {
    const matches = await findMatches(index, scope, requestOf({ query: `"${phrase}"` }).query);
    weights.push(Math.log(2 + index.highestCommentId / (matches.comments.length || 1)));
    for (const comment of matches.comments) {
      if (within && !within.has(comment)) continue;
      for (const passage of hitsIn(matches, comment)) {
        if (!isHeading(passage)) held.set(passage, (held.get(passage) ?? 0) | (1 << bit));
      }
    }
  }
  return Array.from(held, ([passage, own]) => {
    const bits = own | (held.get(passage + 1) ?? 0);
    return {
      passage,
      score: weights.reduce((sum, weight, bit) => sum + (bits & (1 << bit) ? weight : 0), 0),
    };
  }).sort((a, b) => b.score - a.score || a.passage - b.passage);
}
