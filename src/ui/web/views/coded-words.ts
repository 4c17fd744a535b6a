// Ties the words on the screen to their offsets in the comment's plain text, and marks the excerpts among them.

import type { StoredParagraph } from '../../../../rules/document/paragraphs.ts';
import { countWhile, plainOffset, type Range } from '../../../../rules/document/plain-text.ts';
import type { Passage } from '../../../../rules/index.ts';
import { flowAt, type PlainComment } from '../../../../rules/topics/comment-text.ts';
import { printable } from '../../../safe-text.ts';
import { type Content, html } from '../markup/html.ts';

export interface Marking {
  readonly start: number;
  readonly end: number;
  /** `added` is what a form letter's sender wrote, and `pasted` is the notice's own words. */
  readonly kind: 'confirmed' | 'suggested' | 'conflict' | 'added' | 'pasted';
  /** Shown after the last word. */
  readonly flag: Content;
}

/** The offsets here are in one paragraph's plain text. */
export interface CodedParagraph {
  /** Where the paragraph must be cut into runs. */
  readonly edges: readonly number[];
  wrap(run: Range, words: Content): Content;
}

export type WordCoder = (passage: Passage, paragraph: StoredParagraph) => CodedParagraph | undefined;

// The page leaves out or changes these characters, which would shift the offsets of all that follows in a run.
const UNPRINTED = /[^\P{Cc}\n\t]|\p{Bidi_Control}/gu;

function classesOf(over: readonly Marking[]): string {
  const excerpts = over.filter(({ kind }) => kind !== 'added' && kind !== 'pasted');
  const kinds = new Set(over.map(({ kind }) => kind));
  return [excerpts.length > 0 && 'coded', ...kinds, excerpts.length > 1 && 'several']
    .filter(Boolean)
    .join(' ');
}

/** With `isSelectable`, every run says where it is, as `browser/coding/shown-text.ts` needs. */
export function wordCoder(
  comment: PlainComment,
  markings: readonly Marking[],
  isSelectable: boolean,
): WordCoder {
  const { pieces, paragraphs } = comment;
  const piecesByPassage = new Map<Passage, number[]>();
  for (const [index, { passage }] of pieces.entries()) {
    if (!piecesByPassage.has(passage)) piecesByPassage.set(passage, []);
    piecesByPassage.get(passage)!.push(index);
  }

  return (passage, { start: stored, end: storedEnd, text }) => {
    const own = piecesByPassage.get(passage) ?? [];
    const index = own.find(
      (at) => pieces[at]!.paragraph.start <= stored && storedEnd <= pieces[at]!.paragraph.end,
    );
    if (index === undefined) return undefined;
    // A very long paragraph is shown in parts, so the shown one may start inside its piece.
    const base = pieces[index]!.at + plainOffset(pieces[index]!.paragraph, stored);
    // The hyphen of a word that a page break divides is on the screen, but not in the plain text.
    const length = Math.min(text.length, (pieces[index + 1]?.at ?? Infinity) - base);
    const here = markings.filter(({ start, end }) => start < base + length && end > base);

    function wrap([from, to]: Range, words: Content): Content {
      const [start, end, run] = [base + from, base + to, text.slice(from, to)];
      if (from === to || to > length) return words;
      const over = here.filter((marking) => marking.start < end && marking.end > start);
      const flags = over.filter((marking) => marking.end <= end).map(({ flag }) => flag);
      const isExact = printable(run) === run && comment.text.slice(start, end) === run.replaceAll('\n', ' ');
      const paragraph = countWhile(paragraphs, (each) => each.end <= start);
      const place =
        isSelectable &&
        isExact &&
        html` data-start="${start}" data-paragraph="${paragraph}" data-flow="${flowAt(comment, start)[0]}"`;
      const classes = over.length > 0 && html` class="${classesOf(over)}"`;
      return [place || classes ? html`<span${classes}${place}>${words}</span>` : words, flags];
    }

    const edges = [
      length,
      text.trimEnd().length,
      ...here.flatMap(({ start, end }) => [start - base, end - base]),
      ...[...text.matchAll(UNPRINTED)].flatMap(({ index: at }) => [at, at + 1]),
    ];
    return { edges, wrap };
  };
}
