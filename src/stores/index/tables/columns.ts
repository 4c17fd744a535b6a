// Folds a comment's fields into the form in which an index holds and compares them.

import type { IndexedComment, IndexRows, Passage } from '../../../../rules/index.ts';
import { FIELD_BREAK, foldBeyondAscii, wordsOf } from '../../../../rules/language/words.ts';
import { fieldsOf, type PassageText } from '../text/fields.ts';
import { isHeading, PASSAGES_PER_COMMENT } from './schema.ts';

export const labelColumn = (label: string): string => wordsOf(label).join(' ');

/** The column has a space on both sides of every word, so that `instr` can find whole words. */
const affiliationsColumn = (names: readonly string[]): string =>
  ` ${names.map(labelColumn).join(FIELD_BREAK)} `;

const headingText = ({ title, submitter, attachments }: IndexedComment): string =>
  [title, submitter, ...attachments.map((attachment) => attachment.title)]
    .map((field) => field?.replaceAll('\n', ' ') ?? '')
    .join('\n');

/** Returns the folded texts that a phrase may match. A heading has one on each line. */
export const indexedFields = (id: number, passage: PassageText): string[] =>
  isHeading(id) ? foldBeyondAscii(passage.text).split('\n') : fieldsOf(passage);

/** Returns the text for FTS5, which keeps no copy and must be given exactly the same text to delete a passage. */
export const wordsColumn = (id: number, passage: PassageText): string =>
  indexedFields(id, passage).join(FIELD_BREAK);

/** Returns, as JSON, what a passage has beyond its place and its text. Most passages have nothing. */
export function structureColumn({ spans, numbering, firstNumber, runsOn }: Passage): string | null {
  const json = JSON.stringify({ spans, numbering, firstNumber, runsOn });
  return json === '{}' ? null : json;
}

/** Returns a row of `comments`, without its id and names. Pass null for a withdrawn comment. */
export function filterColumns(comment: IndexedComment | null): Record<string, string | number | null> {
  const attachments = comment?.attachments ?? [];
  return {
    withdrawn: Number(!comment),
    posted: comment?.posted ?? null,
    received: comment?.received ?? null,
    category: comment?.category ? labelColumn(comment.category) : null,
    state: comment?.state ? labelColumn(comment.state) : null,
    affiliations: affiliationsColumn(comment?.affiliations ?? []),
    attachments: attachments.length,
    unread: attachments.filter(({ status }) => status !== 'ok').length,
    submissions: comment?.submissions ?? 1,
  };
}

export function passagesWithHeading({ comment, passages }: IndexRows): Passage[] {
  if (!comment) return [];
  const heading = { attachment: null, page: null, member: null, ocr: false, text: headingText(comment) };
  const all = [heading, ...passages];
  if (all.length <= PASSAGES_PER_COMMENT) return all;
  // There is no id for more, so the last passage takes the rest, and no word goes unfound.
  const rest = all.splice(PASSAGES_PER_COMMENT - 1);
  return [...all, { ...rest[0]!, text: rest.map(({ text }) => text).join('\n\n') }];
}
