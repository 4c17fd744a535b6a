// The `groups` rule: a comment's signature, from which its store finds a docket's groups of form letters.

import { createHash } from 'node:crypto';
import { defineRule } from './define.ts';
import { runningTextOf } from './document/flows.ts';
import { type Reading, readingsOf } from './extraction.ts';
import { isCoverNote, letterWords } from './groups/letter.ts';
import { hashOfText, phrasesOf, wordsIn } from './groups/phrases.ts';
import { sketchOf } from './groups/sketch.ts';
import { type TextFacts, textFactsOf } from './groups/text-facts.ts';
import { indexRows } from './index.ts';
import type { Attachment, CommentRecord } from './record.ts';
import { isMassMailingSample, isCounted, submissionsOf } from './submissions.ts';

export interface Signature {
  readonly submissions: number;
  readonly counted: boolean;
  readonly sample: boolean;
  /** A digest that exact copies share. Null when a file is not held, because no comment is then known to be a copy. */
  readonly wording: string | null;
  /** How many different phrases the sketch stands for. */
  readonly phrases: number;
  /** The sketch in base64. Null for a comment that can have no copies. */
  readonly sketch: string | null;
}

export interface GroupRows {
  /** Null for a withdrawn comment. */
  readonly signature: Signature | null;
  /** Absent for a withdrawn comment. */
  readonly text?: TextFacts;
}

/** Shorter comments are never grouped, because people write "No" or "I oppose this" without copying anyone. */
const FEWEST_WORDS = 4;
/** Below this (a sentence or two), one changed word can change the opinion, so a copy must have the same words. */
const FEWEST_PHRASES = 16;
/** The typed part of a file that is not fully read may be only a letterhead or a stamp. */
const FEWEST_PHRASES_IF_UNREAD = 100;

const digestOf = (parts: readonly string[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('base64').slice(0, 16);

const normalizeSpaces = (text: string): string => text.replaceAll(/[^\S ]\s*| \s+/g, ' ').trim();

/** Identifies a file by its text if it was fully read and is longer than a caption, and otherwise by its digest. */
function identityOf(reading: Reading, { held }: Attachment): string | undefined {
  const text = normalizeSpaces(reading.pages.map((page) => page.text).join('\n'));
  return reading.status === 'ok' && text.length >= 100 ? text : held[0]?.sha256;
}

function comparedPhrases(
  inline: string,
  readings: readonly Reading[],
  files: string[] | undefined,
): Set<number> {
  const letter = isCoverNote(inline, readings.length > 0) ? '' : inline;
  const phrases = new Set<number>();
  for (const words of letterWords(
    letter,
    readings.map(({ pages }) => runningTextOf(pages)),
  ))
    for (const phrase of phrasesOf(words)) phrases.add(phrase);
  const isMostlyKnown = letter !== '' || readings.every(({ status }) => status === 'ok');
  if (phrases.size >= (isMostlyKnown ? FEWEST_PHRASES : FEWEST_PHRASES_IF_UNREAD)) return phrases;

  // The comment is too short to compare phrase by phrase, so all of it counts as one phrase.
  const words = wordsIn(letter);
  if (!files || (files.length === 0 && words.length < FEWEST_WORDS)) return new Set();
  return new Set([hashOfText(digestOf([words.join(' '), ...files]))]);
}

export function signatureOf(
  record: CommentRecord,
  attachments: readonly Attachment[],
  readings: readonly Reading[],
): Signature {
  const identities = readings.map((reading, index) => identityOf(reading, attachments[index]!));
  const files = identities.every((identity) => identity !== undefined) ? identities : undefined;
  const phrases = comparedPhrases(record.text, readings, files);
  return {
    submissions: submissionsOf(record),
    counted: isCounted(record),
    sample: isMassMailingSample(record),
    wording: files ? digestOf([normalizeSpaces(record.text), ...files]) : null,
    phrases: phrases.size,
    sketch: phrases.size > 0 ? Buffer.from(sketchOf(phrases)).toString('base64') : null,
  };
}

export const groupsRule = defineRule({
  name: 'groups',
  version: 4,
  each: 'comment',
  store: 'groups',
  inputs: ['record', 'attachment', 'ocr'],
  run({ record, attachment, ocr }): GroupRows {
    if (record.withdrawn) return { signature: null };
    const readings = readingsOf(attachment, ocr);
    return {
      signature: signatureOf(record, attachment, readings),
      text: textFactsOf(indexRows(record, readings)),
    };
  },
});
