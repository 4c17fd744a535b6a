// The hits of a search.

import { STRIKE } from '../../../../rules/document/text-writer.ts';
import { citedNameOf } from '../../../../rules/submitter.ts';
import { counted, grouped } from '../../../figures.ts';
import { pinpointOf } from '../../../query/search/hits/citation.ts';
import type { Hit } from '../../../query/search/search.ts';
import { type Content, html, marked, separated } from '../markup/html.ts';
import { groupLink } from '../requests/links.ts';
import { hitId, hitKey, hitLink, type NumberedHit } from '../requests/trail.ts';
import { badge, collectionBadge } from './frame.ts';

const MOST_PAGES_LISTED = 12;

function otherPages(numbered: NumberedHit): Content {
  const { hit } = numbered;
  // Each of a notice's paragraphs is a hit, so a page can be listed several times.
  const pages = [...new Map(hit.pages?.map((place) => [JSON.stringify(place), place])).values()];
  if (pages.length < 2) return null;
  const links = pages.slice(0, MOST_PAGES_LISTED).map((place, index) => {
    const { file, page } = place;
    const isNewFile = index === 0 || file !== pages[index - 1]!.file;
    const label = [(isNewFile || page === null) && (file ?? 'text'), page !== null && `p. ${page}`];
    return html`<a href="${hitLink(numbered, place)}">${separated(label, ' ')}</a>`;
  });
  const more = pages.length - MOST_PAGES_LISTED;
  return html`<p class="quiet">Matches in ${separated([...links, more > 0 && `${grouped(more)} more`], ', ')}</p>`;
}

function groupOf({ group, folded }: Hit): Content {
  if (!group) return null;
  const isPart = folded !== undefined && folded.comments < group.size;
  const label = folded
    ? `stands for ${grouped(folded.comments)}${isPart ? ` of ${grouped(group.size)}` : ''} copies of a form letter`
    : `form letter in ${grouped(group.size)} comments`;
  return html`<a href="${groupLink(group.id)}">${group.size > 1 ? label : 'sample of a form letter'}</a>`;
}

const snippetOf = ({ text, highlights, struck = [] }: Hit): Content => [
  struck.map(([start, end], index) => [
    marked(text, highlights, [struck[index - 1]?.[1] ?? 0, start]),
    html`<del>${marked(text, highlights, [start + STRIKE.length, end - STRIKE.length])}</del>`,
  ]),
  marked(text, highlights, [struck.at(-1)?.[1] ?? 0, text.length]),
];

function hitItem(numbered: NumberedHit, quote: Content): Content {
  const { number, hit } = numbered;
  const { collection, id, submitter, title, received, posted, file, member, matched, copies = 1 } = hit;
  const name = collection === 'comments' ? citedNameOf({ submitter, title }) : title;
  const where = [
    (hit.attachmentTitle !== title && hit.attachmentTitle) || file,
    member,
    pinpointOf({ ...hit, paragraph: null }),
  ];
  const details = [
    id,
    received ? `received ${received}` : posted,
    where.some(Boolean) && separated(where, ', '),
    matched !== null &&
      matched !== 'text' &&
      (matched === 'meaning' ? 'near in meaning' : `found in the ${matched}`),
    groupOf(hit) ?? (copies > 1 && `the same text is in ${counted(copies - 1, 'other')}`),
  ];
  return html`<li>
    <h2><a id="${hitId(number)}" data-hit="${hitKey(hit)}" href="${hitLink(numbered)}">${name ?? id}</a> ${collection !== 'comments' && collectionBadge(collection)} ${hit.ocr && badge('OCR')} ${hit.fromNotice && badge('the notice’s own words', 'warn')}</h2>
    <p class="quiet">${separated(details)}</p>
    <p>${snippetOf(hit)}</p>
    ${otherPages(numbered)}
    ${quote}
  </li>`;
}

/** `offset` is the number of hits on the earlier pages of the list. */
export const hitList = (
  search: URL,
  hits: readonly Hit[],
  offset: number,
  quotes: readonly Content[],
): Content =>
  html`<ol class="list hits" start="${offset + 1}">${hits.map((hit, index) => hitItem({ search, number: offset + index + 1, hit }, quotes[index]))}</ol>`;
