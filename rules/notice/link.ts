// Links a letter's paragraphs to the parts of the notice that they cite, quote, or stand under.

import type { CommentParagraph, PlainComment } from '../topics/comment-text.ts';
import { type Citation, citationsIn, mayCite } from './citations.ts';
import { type Heading, headingOf, looksLikeHeading } from './headings.ts';
import { markerOf } from './markers.ts';
import { flatten, type Notice, type Part } from './parts.ts';
import { isWithin, Resolver } from './resolver.ts';
import { NoticeWords, ownPartOf, type SharedRun } from './words.ts';

export interface Link {
  readonly part: Part;
  readonly start: number;
  readonly end: number;
}

// Letters and notices share many shorter phrases by chance.
const LEAST_QUOTED_WORDS = 8;
const LEAST_UNMARKED_WORDS = 20;
const NEAR = 50;
// A letter that copies every question also says which ones it passes over.
const NO_ANSWER =
  /^\P{L}*(?:(?:\p{L}|n\/?a|not applicable|no (?:response|comments?|answer|opinion)(?: provided| at this time)?|(?:\w+ )?(?:response|answer|comment)s?:)\P{L}*)?$/iu;
const CLOSING =
  /^(?:(?:sincerely|respectfully|regards|best regards|very truly|yours|cordially)\b.{0,40}$|(?:\w{1,4}[.)] )?(?:conclusion|closing|concluding \w+|appendix|endnotes|references)\b.{0,30}$|in (?:conclusion|closing)\b|(?:\* ?){3,}$)|^.{0,60}\b(?:thank(?:s| you)\b.{0,40}\b(?:opportunity|consider)|appreciates? (?:the|this) opportunity)/i;

/** A run of paragraphs under a heading that names parts of the notice. */
interface Answer {
  readonly heading: CommentParagraph;
  readonly parts: readonly Part[];
}

const styleOf = ({ text }: CommentParagraph): string | undefined => markerOf(text)?.counts.at(-1)!.style;

/** An answer may have subheadings. It ends at a heading of its own rank, or where the letter closes. */
function ends({ heading }: Answer, paragraph: CommentParagraph): boolean {
  if (CLOSING.test(paragraph.text)) return true;
  const style = styleOf(paragraph);
  const isPeer = style !== undefined && /\w/.test(style) && style === styleOf(heading);
  if (paragraph.kind !== 'heading')
    return (
      isPeer && (paragraph.text.includes('?') || (heading.kind !== 'heading' && looksLikeHeading(paragraph)))
    );
  if (heading.depth !== undefined && paragraph.depth !== heading.depth)
    return paragraph.depth! < heading.depth;
  // A PDF often gives every bold line the same rank.
  return isPeer || style === undefined || /[AI]/.test(style);
}

function quotedIn(text: string, runs: readonly SharedRun<Part>[]): Part[] {
  return runs.flatMap(({ part, words, start }) => {
    const isInQuotes = /[“"](?:\S[^”"]*)?$/.test(text.slice(Math.max(0, start - NEAR), start));
    return part && words >= (isInQuotes ? LEAST_QUOTED_WORDS : LEAST_UNMARKED_WORDS) ? part : [];
  });
}

/** Returns the paragraph that has a note's mark. */
function paragraphWithMark(
  { pieces, paragraphs }: PlainComment,
  note: CommentParagraph,
): CommentParagraph | undefined {
  const { attachment } = pieces.findLast(({ at }) => at <= note.start)!.passage;
  const marked = pieces.filter(
    ({ passage, paragraph }) =>
      passage.attachment === attachment && paragraph.marks.some(({ label }) => label === note.label),
  );
  const piece = marked.length > 1 ? marked.find(({ passage }) => passage.page === note.page) : marked[0];
  return piece && paragraphs.find(({ end }) => end > piece.at);
}

export class Linker {
  readonly #resolver: Resolver;
  readonly #words = new NoticeWords<Part>();

  constructor(notices: readonly Notice[]) {
    this.#resolver = new Resolver(notices);
    for (const { lines, parts } of notices) {
      const owners = new Map(
        flatten(parts).flatMap((part) => part.lines.map((line) => [line, part] as const)),
      );
      for (const line of lines) this.#words.add(line.text, owners.get(line));
    }
  }

  linksIn(comment: PlainComment): Link[] {
    const { paragraphs } = comment;
    const runs = paragraphs.map(({ text }) => this.#words.runsIn(text));
    const headings = this.#headingsOf(paragraphs, runs);
    const trustsNumbers = !headings.some((heading) => heading?.isRenumbered);
    const hasOwnSections = paragraphs.some(
      (one, at) => !headings[at] && /^[IVX]+\. ?\S/.test(one.text) && looksLikeHeading(one),
    );
    const links = new Map<CommentParagraph, Link[]>();
    const link = (paragraph: CommentParagraph, parts: readonly Part[], from: number): void => {
      const held = links.get(paragraph) ?? [];
      const text = paragraph.text.slice(from);
      const own = parts.length > 0 && ownPartOf(text, this.#words.pastedIn(text));
      if (!own) return;
      for (const part of new Set(parts))
        held.push({ part, start: paragraph.start + from + own[0], end: paragraph.end });
      links.set(paragraph, held);
    };

    let answer: Answer | undefined;
    let scope: Part | undefined;
    for (const [at, paragraph] of paragraphs.entries()) {
      const { text, file, kind } = paragraph;
      if (file !== paragraphs[at - 1]?.file) [answer, scope] = [undefined, undefined];
      const citations = mayCite(text) ? citationsIn(text) : [];
      if (kind === 'note') {
        // A note cites many other works, so only its citations of the notice's pages count.
        const parts = citations.flatMap((one) => (one.kind === 'page' && this.#resolver.onPages(one)) || []);
        const marked = parts.length > 0 && paragraphWithMark(comment, paragraph);
        if (marked && marked.kind !== 'heading') link(marked, parts, 0);
        continue;
      }
      const heading = headings[at];
      if (heading)
        [answer, scope] = [{ heading: paragraph, parts: heading.parts }, heading.parts[0] ?? scope];
      else if (answer && ends(answer, paragraph)) answer = undefined;
      const from = heading?.answerAt ?? 0;
      const start = from + text.slice(from).search(/[^\s)\]”]|$/);
      if (NO_ANSWER.test(text.slice(start)) || (kind === 'heading' && !heading)) continue;
      const isTrusted = (one: Citation): boolean =>
        one.start >= start &&
        (one.namesNotice ||
          (one.kind === 'question' ? trustsNumbers : one.kind !== 'section' || !hasOwnSections));
      const cited = citations.filter(isTrusted).flatMap((one) => this.#citedBy(one, text, scope));
      link(
        paragraph,
        [...(answer?.parts ?? []), ...cited, ...(heading ? [] : quotedIn(text, runs[at]!))],
        start,
      );
    }
    return [...links.values()].flatMap(narrowest);
  }

  #headingsOf(
    paragraphs: readonly CommentParagraph[],
    runs: readonly (readonly SharedRun<Part>[])[],
  ): (Heading | undefined)[] {
    let scope: Part | undefined;
    return paragraphs.map((paragraph, at) => {
      if (paragraph.file !== paragraphs[at - 1]?.file) scope = undefined;
      const heading =
        paragraph.kind === 'note' ? undefined : headingOf(paragraph, this.#resolver, scope, runs[at]!);
      scope = heading?.parts[0] ?? scope;
      return heading;
    });
  }

  #citedBy(citation: Citation, text: string, scope: Part | undefined): Part[] {
    const { kind, numbers, start, end, namesNotice } = citation;
    if (kind === 'page') return [this.#resolver.onPages(citation) ?? []].flat();
    if (kind === 'question') {
      const before = text
        .slice(Math.max(0, start - NEAR), start)
        .split(' ')
        .slice(-4)
        .join(' ');
      const after = /^ (?:in|of|under) [^.]*/.exec(text.slice(end, end + NEAR))?.[0] ?? '';
      const named = this.#resolver.listNamedIn(before + after);
      const parts = numbers.flatMap((number) => this.#resolver.question(number, named ?? scope) ?? []);
      return parts.filter((part) => !named || isWithin(part, named));
    }
    const parts = this.#resolver.numbered(kind, numbers[0]!);
    // Every contract and statute has a "Section II".
    const isBare = kind === 'section' && !namesNotice && /^[IVX]+$/.test(numbers[0]!);
    return parts.length === 1 && !isBare ? [...parts] : [];
  }
}

/** Drops a link that is repeated, or that is to a part around another of the paragraph's. */
const narrowest = (links: readonly Link[]): Link[] =>
  links.filter(
    ({ part }, at) =>
      !links.some((other, place) => (other.part === part ? place < at : isWithin(other.part, part))),
  );
