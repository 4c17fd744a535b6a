// Joins passages into the text that a reader would follow: the body across its pages, and each note by itself.

import { beforeTurn } from './document/flows.ts';
import { paragraphsOf, type StoredParagraph } from './document/paragraphs.ts';
import type { Range } from './document/plain-text.ts';
import type { Passage } from './passages.ts';

/** One stored paragraph, which starts at the offset `at` of a running text. */
export interface Piece {
  readonly at: number;
  readonly passage: Passage;
  readonly paragraph: StoredParagraph;
}

/** Plain text with a paragraph on each line. Struck wording is included. */
export interface RunningText {
  text: string;
  readonly struck: Range[];
  readonly pieces: Piece[];
}

function append(running: RunningText, passage: Passage, paragraph: StoredParagraph): void {
  const last = running.pieces.at(-1);
  if (last) {
    const isCutByLength = last.passage !== passage && passage.firstNumber === last.paragraph.number;
    const how = paragraph.continues ?? (isCutByLength ? 'paragraph' : undefined);
    running.text = how ? beforeTurn(running.text, how) : `${running.text}\n`;
  }
  const at = running.text.length;
  running.text += paragraph.text.replaceAll('\n', ' ');
  for (const [start, end] of paragraph.struck) running.struck.push([at + start, at + end]);
  running.pieces.push({ at, passage, paragraph });
}

/** Takes passages of one file, in order. Returns the body first, and then the notes, headers and footers. */
export function runningTextsOf(passages: readonly Passage[]): RunningText[] {
  const texts: RunningText[] = [];
  const open = (): RunningText => texts[texts.push({ text: '', struck: [], pieces: [] }) - 1]!;
  const body = open();
  let note: RunningText | undefined;
  for (const passage of passages) {
    for (const paragraph of paragraphsOf(passage)) {
      const { kind, label, continues } = paragraph;
      if (kind === 'note' && !continues && label !== note?.pieces[0]!.paragraph.label) note = undefined;
      append(kind === 'note' ? (note ??= open()) : kind === 'furniture' ? open() : body, passage, paragraph);
    }
  }
  return texts.filter(({ pieces }) => pieces.length > 0);
}

/** Returns a part of the text, with its struck wording written `[struck: so]`. */
export function withStruckMarked(
  { text, struck }: { readonly text: string; readonly struck: readonly Range[] },
  [from, to]: Range,
): string {
  let [quote, copied] = ['', from];
  for (const range of struck) {
    const [start, end] = [Math.max(range[0], from), Math.min(range[1], to)];
    if (start >= end) continue;
    quote += `${text.slice(copied, start)}[struck: ${text.slice(start, end)}]`;
    copied = end;
  }
  return quote + text.slice(copied, to);
}
