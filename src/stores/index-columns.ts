// Folds a comment's fields into the form in which index.sqlite holds and compares them.

import type { IndexedComment } from '../../rules/index.ts';
import { FIELD_BREAK, foldBeyondAscii, wordsOf } from '../search/words.ts';
import { isHeading } from './index-schema.ts';

export const labelColumn = (label: string): string => wordsOf(label).join(' ');

/** With a space on both sides of every word, so that `instr` can find whole words. */
export const affiliationsColumn = (names: readonly string[]): string =>
  ` ${names.map(labelColumn).join(FIELD_BREAK)} `;

export const headingText = ({ title, submitter, attachments }: IndexedComment): string =>
  [title, submitter, ...attachments.map((attachment) => attachment.title)]
    .map((field) => field?.replaceAll('\n', ' ') ?? '')
    .join('\n');

/** FTS5 keeps no copy of this, and must be given the very same text to delete a passage. */
export const wordsColumn = (passage: number, text: string): string =>
  isHeading(passage) ? foldBeyondAscii(text).replaceAll('\n', FIELD_BREAK) : foldBeyondAscii(text);
