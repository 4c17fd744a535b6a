// Finds what a person must read of a member of a group, once the form letter has been read.
// The additions that `groups` lists are the writer's own thoughts. This is stricter, and leaves out only the
// sentences that the form letter has word for word.

import type { Range } from '../../../rules/document/plain-text.ts';
import { sentencesOf } from '../../../rules/document/sentences.ts';
import type { LetterText } from '../../../rules/groups/text-facts.ts';
import { quoteAt } from '../../../rules/topics/comment-text.ts';
import { wordsDigest } from '../../../rules/topics/words.ts';

export interface Addition {
  /** Runs of whole sentences in the member's text. */
  readonly added: readonly Range[];
  /** The form letter's sentences that the member lacks, or has reworded. */
  readonly leftOut: readonly string[];
}

interface Sentence {
  readonly range: Range;
  readonly text: string;
  readonly words: string;
}

// One form letter is compared with each of its versions in turn.
const known = new WeakMap<LetterText, Sentence[]>();

function sentencesIn(letter: LetterText): Sentence[] {
  const { plain, body } = letter;
  const sentences =
    known.get(letter) ??
    // A sentence may run over several paragraphs, since each line of a typed comment may be one.
    plain.flows.flatMap((flow) => {
      const from = Math.max(flow[0], body[0]);
      return sentencesOf(plain.text.slice(from, Math.min(flow[1], body[1]))).map(
        ({ start, end }): Sentence => {
          const text = quoteAt(plain, from + start, from + end);
          return { range: [from + start, from + end], text, words: wordsDigest(text) };
        },
      );
    });
  known.set(letter, sentences);
  return sentences;
}

export function additionOf(member: LetterText, letter: LetterText): Addition {
  const [own, shared] = [sentencesIn(member), sentencesIn(letter)];
  const inLetter = new Set(shared.map(({ words }) => words));
  const inMember = new Set(own.map(({ words }) => words));
  const added: Range[] = [];
  own.forEach(({ range: [start, end], words }, at) => {
    if (inLetter.has(words)) return;
    const runsOn = at > 0 && !inLetter.has(own[at - 1]!.words);
    added.push([runsOn ? added.pop()![0] : start, end]);
  });
  const leftOut = shared.filter(({ words }) => !inMember.has(words)).map(({ text }) => text);
  // If nothing was added, then something was cut or moved, and only the whole shows what is left of the meaning.
  return { added: added.length > 0 ? added : [member.body], leftOut };
}
