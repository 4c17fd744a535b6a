// The text of a comment or a document, page by page, with a citation at the place that the address names.

import { paragraphAt } from '../../../../rules/document/paragraphs.ts';
import type { IndexedAttachment, Passage } from '../../../../rules/index.ts';
import { grouped } from '../../../figures.ts';
import { type Content, html, separated } from '../markup/html.ts';
import { changedLink, CITED, type Place, placeLink } from '../requests/links.ts';
import { numberIn, textIn } from '../requests/page-request.ts';
import { carriedBy, type Trail } from '../requests/trail.ts';
import { blocksView } from './block.ts';
import type { WordCoder } from './coded-words.ts';
import { badge, hiddenFields } from './frame.ts';
import { statusWords } from './gaps.ts';
import { highlighterIn, markedTitle } from './highlights.ts';
import { landingIn } from './landing.ts';
import { type Block, isAt, placeOf, screenAt, screensOf } from './screens.ts';

const PAGES_WORTH_A_JUMP = 10;
const NO_SUCH_PLACE = html`<p class="notice">The place that this link names is not in the text. It may have changed.</p>`;

type ReadAttachment = IndexedAttachment & { readonly gap?: { readonly pages: readonly number[] } | null };

export interface Readable<Attachment> {
  readonly trail: Trail | undefined;
  readonly attachments: readonly Attachment[];
  readonly passages: readonly Passage[];
  /** Returns the citation box for a place. An empty place cites the whole comment or document. */
  readonly cite: (place: Place, passage?: Passage) => Content;
  /** Returns what goes under an attachment's heading. */
  readonly about: (attachment: Attachment) => Content;
  readonly coder?: WordCoder;
  /** The part to show if the address names none, as a passage and an offset of its stored text. */
  readonly opensAt?: readonly [Passage, number];
}

export interface ShownText {
  readonly markup: Content;
  /** The link to the next part, if there is one. */
  readonly later: string | undefined;
  /** Returns the link to the part that holds an offset of a passage's stored text, or undefined if it is this part. */
  linkToPartAt(passage: Passage, offset: number): string | undefined;
}

export const placeIn = (url: URL): Place => ({
  file: url.searchParams.get('file') || null,
  member: url.searchParams.get('member') || null,
  page: numberIn(url, 'page'),
  paragraph: numberIn(url, 'paragraph'),
  anchor: textIn(url, 'anchor'),
  lastPage: numberIn(url, 'lastPage') ?? undefined,
  footnote: textIn(url, 'footnote'),
});

export const citationBox = (
  citation: string,
  links: readonly Content[],
  quote: Content,
): Content => html`<div class="panel citation">
  <p id="citation">${citation}</p>
  <div class="row"><button type="button" data-copy="citation" aria-live="polite" hidden>Copy the citation</button> ${links}</div>
  ${quote}
</div>`;

function jumpForm(url: URL, file: string | null, passages: readonly Passage[]): Content {
  const pages = passages.flatMap(({ page, member }) => (member === null ? (page ?? []) : []));
  if (new Set(pages).size < PAGES_WORTH_A_JUMP) return null;
  return html`<form class="row" action="${url.pathname}#${CITED}">
    ${hiddenFields({ file, ...carriedBy(url) })}
    <label>Page <input type="number" name="page" min="${pages[0]}" max="${pages.at(-1)}" required> of ${pages.at(-1)}</label>
    <button>Go</button>
  </form>`;
}

/** A screen reader expects no level to be skipped. A file is level 2, a page is 3, and a letter's own headings follow. */
function missingHeadings(first: Passage, passages: readonly Passage[], isFile: boolean): Content {
  const hasPageHeading = first.page !== null || first.member !== null;
  const hasOwnHeadings = passages.some(({ spans }) => spans?.some(([kind]) => kind === 'heading'));
  return [
    !isFile && (hasPageHeading || hasOwnHeadings) && html`<h2 class="unseen">Text</h2>`,
    !hasPageHeading && hasOwnHeadings && html`<h3 class="unseen">Body</h3>`,
  ];
}

const partLink = (url: URL, index: number): string =>
  changedLink(new URL(url.pathname, url), { part: index + 1, ...carriedBy(url) });

function screenLinks(url: URL, index: number, count: number): Content {
  const link = (to: number): string => partLink(url, to);
  return (
    count > 1 &&
    html`<nav class="pager" aria-label="Parts of the text">
    ${index > 0 && html`<a rel="prev" href="${link(index - 1)}">← Earlier</a>`}
    <span>Part ${grouped(index + 1)} of ${grouped(count)}</span>
    ${index + 1 < count && html`<a rel="next" href="${link(index + 1)}">Later →</a>`}
  </nav>`
  );
}

/** A page without text is known from a gap that lists it, or from text on a later page. */
const hasPage = (
  { gap }: ReadAttachment,
  passages: readonly Passage[],
  { page, member = null }: Place,
): boolean =>
  gap?.pages.includes(page!) ||
  passages.some((passage) => passage.member === member && (passage.page ?? 0) >= page!);

/** Keeps a second page or a note out of the citation unless the text has it, because anyone can edit an address. */
function citedPlace(block: Block, { page, lastPage, footnote }: Place): Place {
  const { passage, paragraphs } = block;
  const runsOn = passage.runsOn !== undefined && lastPage === (passage.page ?? 0) + 1;
  const hasNote =
    footnote !== undefined && paragraphs.some((place) => paragraphAt(passage, place).label === footnote);
  return {
    ...placeOf(block),
    page: page ?? passage.page,
    ...(runsOn && { lastPage }),
    ...(hasNote && { footnote }),
  };
}

export function textOf<Attachment extends ReadAttachment>(
  url: URL,
  { trail, attachments, passages, cite, about, coder, opensAt }: Readable<Attachment>,
): ShownText {
  const place = placeIn(url);
  const highlight = highlighterIn(url, passages);
  const screens = screensOf(passages, attachments);
  const isPlaceGiven = Object.values(place).some(Boolean);
  const isWithinFile = Boolean(place.page ?? place.paragraph ?? place.anchor ?? place.member);
  // A hit in the inline text may name no place.
  const isPlaced = isPlaceGiven || (trail !== undefined && !textIn(url, 'part'));
  const atPlace = isPlaced ? screens.flat().filter((block) => isAt(block, place)) : [];
  // A link to a whole file leads to its first page, wherever its matches are.
  const candidates = atPlace.filter(({ passage }) => isWithinFile || passage.page === null);
  const landing = landingIn(candidates, highlight, trail?.current?.hit);
  const target = landing?.block ?? atPlace[0];
  const screen = target
    ? screens.findIndex((blocks) => blocks.includes(target))
    : Math.min(numberIn(url, 'part') ?? (opensAt ? screenAt(screens, ...opensAt) + 1 : 1), screens.length) -
      1;
  const blocks = screens[screen]!;
  const cited = isWithinFile || landing ? target : undefined;
  // A file's heading is cited when the page that was asked for has no text, as can happen with a scan.
  const citedFile = cited ? undefined : attachments.find(({ file }) => file === place.file);

  const linkTo = (at: Place): string => placeLink(url.pathname, at, carriedBy(url));
  const citeBlock = (block: Block): Content => cite(citedPlace(block, place), block.passage);

  function citeFile(attachment: Attachment, own: readonly Passage[]): Content {
    const [{ file }, { page, member }] = [attachment, place];
    if (!page) return [isWithinFile && NO_SUCH_PLACE, cite({ file })];
    if (!hasPage(attachment, own, place)) {
      return [
        html`<p class="notice">No page ${page} was found in this file, so the citation is of the whole file.</p>`,
        cite({ file }),
      ];
    }
    return [html`<p class="notice">No text was read on page ${page}.</p>`, cite({ file, member, page })];
  }

  function sectionOf(attachment: Attachment | undefined, position: number | null): Content {
    const own = blocks.filter(({ passage }) => passage.attachment === position);
    const all = passages.filter((passage) => passage.attachment === position);
    const pages = own.length > 0 && [
      missingHeadings(own[0]!.passage, all, attachment !== undefined),
      jumpForm(url, attachment?.file ?? null, all),
      blocksView(own, { highlight, linkTo, cited, landing, cite: citeBlock, coder }),
    ];
    if (!attachment) return pages;
    const { file, number, title, status } = attachment;
    const isCited = attachment === citedFile;
    return html`<section${isCited && html` id="${CITED}" tabindex="-1"`}>
      <h2>${separated([number ? `Attachment ${number}` : file, title && markedTitle(url, title)], ': ')} ${status !== 'ok' && badge(statusWords(status), 'warn')}</h2>
      ${about(attachment)}
      ${isCited && citeFile(attachment, all)}
      ${own.length === 0 && all.length > 0 && html`<p><a href="${linkTo({ file })}">Read its text</a></p>`}
      ${pages}
    </section>`;
  }

  const parts = screenLinks(url, screen, screens.length);
  const markup = html`<div class="text" data-part="${screen + 1}">
    ${isPlaceGiven && !cited && !citedFile && NO_SUCH_PLACE}
    ${!cited && !citedFile && cite({})}
    ${parts}${sectionOf(undefined, null)}${attachments.map(sectionOf)}${parts}
  </div>`;
  return {
    markup,
    later: screen + 1 < screens.length ? partLink(url, screen + 1) : undefined,
    linkToPartAt(passage, offset) {
      const part = screenAt(screens, passage, offset);
      return part === screen ? undefined : partLink(url, part);
    },
  };
}
