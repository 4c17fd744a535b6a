// A comment's text as a reader follows it: the typed comment, and then each file's body and its notes.
// Headers, footers and the marks of notes are left out. Excerpts and suggestions give offsets in this text.

import type { StoredParagraph } from '../document/paragraphs.ts';
import { countWhile, type Range } from '../document/plain-text.ts';
import type { Passage } from '../passages.ts';
import { type Piece, runningTextsOf, withStruckMarked } from '../running-text.ts';

/** Where a passage lies. `start` and `end` are offsets in the comment's plain text. */
export interface Place {
  /** Null in the typed comment. */
  readonly file: string | null;
  readonly page: number | null;
  /** Null unless the passage runs over a page break. */
  readonly lastPage: number | null;
  readonly start: number;
  readonly end: number;
}

/** A paragraph that runs over a page break is one paragraph. */
export interface CommentParagraph extends Place, Pick<StoredParagraph, 'depth' | 'label'> {
  readonly kind: Exclude<StoredParagraph['kind'], 'furniture'>;
  readonly text: string;
}

export interface PlainComment {
  /** A paragraph is on each line. Struck wording is included. */
  readonly text: string;
  readonly struck: readonly Range[];
  readonly paragraphs: readonly CommentParagraph[];
  /** Each file's body, and each note. A passage lies within one flow. */
  readonly flows: readonly Range[];
  /** The stored paragraphs that `text` was made of. They lead from an offset to a page's stored text, and back. */
  readonly pieces: readonly Piece[];
  /** The attachments' names, by position. */
  readonly files: readonly string[];
}

function filesOf(passages: readonly Passage[]): Passage[][] {
  const files: Passage[][] = [];
  for (const passage of passages) {
    const last = files.at(-1)?.[0];
    if (last?.attachment === passage.attachment && last.member === passage.member)
      files.at(-1)!.push(passage);
    else files.push([passage]);
  }
  return files;
}

const pieceAt = (pieces: readonly Piece[], offset: number): Piece | undefined =>
  pieces[countWhile(pieces, ({ at }) => at <= offset) - 1];

export function placeAt(
  { pieces, files }: Pick<PlainComment, 'pieces' | 'files'>,
  start: number,
  end: number,
): Place {
  const [first, last] = [pieceAt(pieces, start)?.passage, pieceAt(pieces, end - 1)?.passage];
  const page = first?.page ?? null;
  const runsOn = page !== null && last?.attachment === first!.attachment && (last.page ?? 0) > page;
  return {
    file: files[first?.attachment ?? -1] ?? null,
    page,
    lastPage: runsOn ? last.page : null,
    start,
    end,
  };
}

function paragraphsIn(comment: Pick<PlainComment, 'text' | 'pieces' | 'files'>): CommentParagraph[] {
  return Array.from(comment.text.matchAll(/\S(?:[^\n]*\S)?/g), ({ 0: text, index: start }) => {
    const { kind, depth, label } = pieceAt(comment.pieces, start)!.paragraph;
    return {
      ...placeAt(comment, start, start + text.length),
      kind: kind as CommentParagraph['kind'],
      text,
      ...(depth !== undefined && { depth }),
      ...(label !== undefined && { label }),
    };
  });
}

/**
 * Takes what `readComment` returns, or the index's rows. In a rule, pass `indexRows(record, readingsOf(attachment, ocr))`.
 * A withdrawn comment has no text.
 */
export function commentTextOf(
  source: { readonly passages: readonly Passage[] } & (
    | { readonly attachments: readonly { readonly file: string }[] }
    | { readonly comment: { readonly attachments: readonly { readonly file: string }[] } | null }
  ),
): PlainComment {
  const attachments = 'attachments' in source ? source.attachments : (source.comment?.attachments ?? []);
  const [struck, flows, pieces]: [Range[], Range[], Piece[]] = [[], [], []];
  let text = '';
  for (const running of filesOf(source.passages).flatMap(runningTextsOf)) {
    if (running.pieces[0]!.paragraph.kind === 'furniture') continue;
    if (flows.length > 0) text += '\n';
    const offset = text.length;
    text += running.text;
    flows.push([offset, text.length]);
    for (const [start, end] of running.struck) struck.push([offset + start, offset + end]);
    for (const piece of running.pieces) pieces.push({ ...piece, at: offset + piece.at });
  }
  const files = attachments.map(({ file }) => file);
  return { text, struck, flows, pieces, files, paragraphs: paragraphsIn({ text, pieces, files }) };
}

/** Returns the flow that holds an offset. */
export const flowAt = ({ flows }: PlainComment, offset: number): Range =>
  flows[countWhile(flows, ([start]) => start <= offset) - 1] ?? [0, 0];

/** Returns a passage as it is shown: a paragraph on each line, and struck wording written `[struck: so]`. */
export const quoteAt = (comment: PlainComment, start: number, end: number): string =>
  withStruckMarked(comment, [start, end])
    .replaceAll(/\s+/g, (space) => (space.includes('\n') ? '\n' : ' '))
    .trim();
