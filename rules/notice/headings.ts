// Reads a paragraph of a letter as a heading that says which part of the notice comes next.

import type { CommentParagraph } from '../topics/comment-text.ts';
import { type Citation, citationsIn, mayCite, plainNumber } from './citations.ts';
import { markerOf } from './markers.ts';
import type { Part } from './parts.ts';
import { likeness, type Resolver } from './resolver.ts';
import { labelLength, type SharedRun } from './words.ts';

export interface Heading {
  /** Empty if the heading opens an answer to something that cannot be told. */
  readonly parts: readonly Part[];
  /** Where the writer's answer starts, if it shares the paragraph. Otherwise the paragraph's length. */
  readonly answerAt: number;
  /** The letter gives the question another number than the notice does. */
  readonly isRenumbered?: boolean;
}

const LONGEST_HEADING = 200;
// Quotation marks, brackets and spaces may follow a question mark.
const CLOSING_MARKS = 6;
const LEAST_QUOTED_WORDS = 12;
// A question that shares fewer of its terms with the notice's question of that number is another question.
const LEAST_LIKENESS = 0.5;
const LEAD_IN =
  /^\W*(?:\w{1,4}[.)] )?(?:(?:responses?|answers?|comments?|reply) (?:to|on) |re:? |regarding )?(?:the )?(?:[\w-]+ ){0,2}$/i;
const SENTENCE = /[^]*?(?:[.?!][)\]”"’']*(?=\s+[^a-z]|\s*$)|$)\s*/gy;
const ENTRY_OF_CONTENTS = /(?:\.{4}|…|\t)\s*\d+$/;

const CROSS_REFERENCE = /^\W*(?:as \w+ |(?:please )?(?:see|refer)\b)/i;

export const looksLikeHeading = ({ kind, text }: CommentParagraph): boolean =>
  kind === 'heading' || (text.length <= LONGEST_HEADING && !/[.,;!?][”"]?$|^[•●*-]/.test(text));

/** Returns the question that opens a paragraph, and where its words end. */
function repeatedQuestion(text: string, resolver: Resolver, scope: Part | undefined): Heading | undefined {
  const start = labelLength(text);
  let [part, answerAt]: [Part | undefined, number] = [undefined, start];
  for (const [sentence] of text.slice(start).matchAll(SENTENCE)) {
    const isAsked = /\?\W*$/.test(sentence.slice(-CLOSING_MARKS));
    // A question may have several sentences, and the letter may have reworded the first.
    if (part && !isAsked && resolver.repeatedIn(sentence, part) !== part) break;
    part ??= resolver.repeatedIn(text.slice(start, answerAt + sentence.length), scope);
    if (!part && (!isAsked || answerAt > LONGEST_HEADING)) break;
    answerAt += sentence.length;
  }
  if (!part) return undefined;
  const label = /\d+/.exec(text.slice(0, start))?.[0];
  const isRenumbered =
    label !== undefined && part.number !== '' && !plainNumber(part.number).split('.').includes(label);
  return { parts: [part], answerAt, isRenumbered };
}

function citedQuestions(
  text: string,
  citation: Citation,
  resolver: Resolver,
  scope: Part | undefined,
): Heading {
  const named = resolver.listNamedIn(text.slice(0, citation.start));
  const parts = citation.numbers.flatMap((number) => resolver.question(number, named ?? scope) ?? []);
  const start = citation.end + /^\W*/.exec(text.slice(citation.end))![0].length;
  const asked = text.slice(start, text.lastIndexOf('?') + 1);
  const isAsked = asked !== '' && !/\. [A-Z]/.test(asked.slice(0, asked.indexOf('?')));
  if (isAsked)
    return {
      parts: parts.filter((part) => likeness(asked, part) >= LEAST_LIKENESS),
      answerAt: start + asked.length,
    };
  const isTitle = text.length <= LONGEST_HEADING && !/[.!][”"]?$/.test(text);
  return { parts, answerAt: isTitle || start === text.length ? text.length : 0 };
}

/** A letter numbers its own sections too, so a bare "III.B" counts only beside words of that section's title. */
function citedInHeading(text: string, citations: readonly Citation[], resolver: Resolver): Part[] {
  return citations.flatMap((citation) => {
    const { kind, numbers, start, end, namesNotice } = citation;
    if (kind === 'page') return resolver.onPages(citation) ?? [];
    const [part, other] = kind === 'question' ? [] : resolver.numbered(kind, numbers[0]!);
    if (!part || other) return [];
    const mayBeOwn = kind === 'section' && start === 0 && !namesNotice;
    const title = text.slice(end);
    const isNamed = /\p{L}/u.test(title)
      ? likeness(title, part) >= LEAST_LIKENESS
      : part.parent !== undefined;
    return !mayBeOwn || isNamed ? part : [];
  });
}

/** `scope` is the part that the letter answered last. */
export function headingOf(
  paragraph: CommentParagraph,
  resolver: Resolver,
  scope: Part | undefined,
  runs: readonly SharedRun<Part>[],
): Heading | undefined {
  const { text } = paragraph;
  if (CROSS_REFERENCE.test(text)) return undefined;
  const isShort = looksLikeHeading(paragraph);
  if (isShort && ENTRY_OF_CONTENTS.test(text)) return { parts: [], answerAt: text.length };
  const mayRepeat = text.includes('?') || (runs.length > 0 && (isShort || markerOf(text) !== undefined));
  const repeated = mayRepeat ? repeatedQuestion(text, resolver, scope) : undefined;
  if (repeated) return repeated;

  const citations = mayCite(text) ? citationsIn(text) : [];
  const question = citations.find(({ kind }) => kind === 'question');
  const opensWithQuestion =
    question &&
    LEAD_IN.test(text.slice(0, question.start)) &&
    (isShort || /^\s*(?:[.:)–—(-]|[A-Z])/.test(text.slice(question.end)));
  if (opensWithQuestion) return citedQuestions(text, question, resolver, scope);
  if (!isShort) return undefined;
  const titled = resolver.titled(text);
  const asked =
    question?.numbers.flatMap(
      (number) => resolver.question(number, resolver.listNamedIn(text) ?? scope) ?? [],
    ) ?? [];
  const cited = citedInHeading(text, citations, resolver);
  const sections = cited.filter(({ kind }) => kind === 'section');
  const parts =
    asked.length > 0 ? asked : [...new Set([...(titled && sections.length === 0 ? [titled] : []), ...cited])];
  const quoted = runs.find(
    ({ start, end, words }) => words >= LEAST_QUOTED_WORDS && (end - start) * 2 > text.length,
  )?.part;
  if (quoted && parts.length === 0 && paragraph.kind === 'heading') parts.push(quoted);
  return parts.length > 0 ? { parts, answerAt: text.length } : undefined;
}
