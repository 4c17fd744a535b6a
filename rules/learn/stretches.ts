// Divides a comment into the stretches that learning judges one by one: paragraphs, with the short ones joined.

import { sentencesOf } from '../document/sentences.ts';
import { wordsOf } from '../language/words.ts';
import type { SuggestedText } from '../suggest/suggester.ts';
import { flowAt } from '../topics/comment-text.ts';

/** A range of the comment's plain text, within one flow. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
  readonly words: readonly string[];
  /** Where the stretch's flow starts. */
  readonly flow: number;
}

// A shorter paragraph, such as a heading or an item of a list, says too little by itself.
const FEWEST_WORDS = 15;
// Text that has lost its paragraphs is cut between sentences. Of real excerpts, 99 in 100 are shorter than this.
const MOST_WORDS = 800;
const WORDS_PER_CUT = 200;

const joined = (first: Stretch, second: Stretch): Stretch => ({
  ...first,
  end: second.end,
  words: first.words.concat(second.words),
});

function cut(text: string, { start, flow }: Stretch): Stretch[] {
  const parts: Stretch[] = [];
  for (const sentence of sentencesOf(text)) {
    const words = wordsOf(text.slice(sentence.start, sentence.end));
    const next = { start: start + sentence.start, end: start + sentence.end, words, flow };
    parts.push(
      parts.length > 0 && parts.at(-1)!.words.length < WORDS_PER_CUT ? joined(parts.pop()!, next) : next,
    );
  }
  return parts;
}

/** A flow of up to `wholeUpTo` words is one stretch. A note is left out, unless the comment has nothing else. */
export function stretchesOf({ comment, words }: SuggestedText, wholeUpTo = 0): Stretch[] {
  const hasBody = comment.paragraphs.some(({ kind }) => kind !== 'note');
  const flows = new Map<number, Stretch[]>();
  for (const [at, { kind, start, end, text }] of comment.paragraphs.entries()) {
    if ((kind === 'note' && hasBody) || words[at]!.length === 0) continue;
    const own = { start, end, words: words[at]!, flow: flowAt(comment, start)[0] };
    if (!flows.has(own.flow)) flows.set(own.flow, []);
    flows.get(own.flow)!.push(...(own.words.length > MOST_WORDS ? cut(text, own) : [own]));
  }
  return [...flows.values()].flatMap((paragraphs) => {
    const length = paragraphs.reduce((sum, paragraph) => sum + paragraph.words.length, 0);
    if (length <= wholeUpTo) return [paragraphs.reduce(joined)];
    const stretches: Stretch[] = [];
    for (const paragraph of paragraphs) {
      const isOpen = (stretches.at(-1)?.words.length ?? Infinity) < FEWEST_WORDS;
      stretches.push(isOpen ? joined(stretches.pop()!, paragraph) : paragraph);
    }
    return stretches;
  });
}
