// Words a notice's parts as topics.

import { lineageOf, type Part, slugOf } from '../../../rules/notice/parts.ts';
import type { NewTopic } from '../../workspace/formats/topics-file.ts';

export interface PartTopic extends NewTopic {
  readonly id: string;
  readonly notice: { readonly document: string; readonly part?: string };
  readonly topics: readonly PartTopic[];
}

// A title fits on a line of the page, and the description has the rest.
const LONGEST_TITLE = 110;
const WORDS_IN_ID = 4;
const LONGEST_ID = 80;

function shortened(text: string): string {
  if (text.length <= LONGEST_TITLE) return text;
  return `${text.slice(0, LONGEST_TITLE).replace(/[\s,;:(]+\S*$/, '')}…`;
}

/** `6.i` is written `6(i)`. A question that the notice does not number is given no number, since nobody could cite it. */
function titleOf({ kind, key, number, text }: Part): string {
  if (kind === 'regulation') return `${key} ${text}`.trim();
  if (kind === 'section') return number ? `${number}. ${text}` : text;
  const sentences = text.split(/(?<=[.?]) (?=[A-Z])/);
  const asked = shortened(sentences.find((sentence) => sentence.endsWith('?')) ?? text);
  return number ? `Q${number.replaceAll(/\.([a-z]+)/g, '($1)')}. ${asked}`.trim() : asked;
}

/** Numbering may restart in each section, so a question's id names its section, as in `cfpb-specific-q4`. */
function idOf(part: Part, isOnlyList: boolean): string {
  if (part.kind === 'regulation') return `cfr-${slugOf(part.key.replace('Part', ''), WORDS_IN_ID)}`;
  const numbered = (one: Part): string => one.number.toLowerCase().replaceAll('.', '-');
  if (part.kind === 'section')
    return [numbered(part), slugOf(part.text, WORDS_IN_ID)].filter(Boolean).join('-') || 'section';
  const section = lineageOf(part).findLast(({ kind }) => kind === 'section');
  const own = /Q\S*(?= \(\d+\)|$)/.exec(part.key)![0].toLowerCase().replaceAll('.', '-');
  if (!section || (isOnlyList && part.number)) return own;
  const subject = slugOf(
    section.text.replaceAll(
      /\b(?:questions?|inquiries|comments?|solicitation|requests?|information|RFI)\b/gi,
      '',
    ),
    3,
  );
  return `${subject || numbered(section) || 'section'}-${own}`;
}

const listsIn = (parts: readonly Part[]): number =>
  Number(parts.some(({ kind, number }) => kind === 'question' && number)) +
  parts.reduce((sum, part) => sum + (part.kind === 'section' ? listsIn(part.parts) : 0), 0);

/** Returns an id that is not in `taken`, and adds it. */
export function freeId(wanted: string, taken: Set<string>): string {
  const stem = wanted.slice(0, LONGEST_ID);
  let id = stem;
  for (let repeat = 2; taken.has(id); repeat++) id = `${stem}_${repeat}`;
  taken.add(id);
  return id;
}

/** `taken` holds the outline's ids in lower case, and gains the new ones. */
export function topicsOfParts(parts: readonly Part[], document: string, taken: Set<string>): PartTopic[] {
  const isOnlyList = listsIn(parts) === 1;
  const topicOf = (part: Part): PartTopic => ({
    id: freeId(idOf(part, isOnlyList), taken),
    title: titleOf(part),
    ...(part.kind === 'question' && { description: part.text }),
    notice: { document, part: part.key },
    topics: part.parts.map(topicOf),
  });
  return parts.map(topicOf);
}
