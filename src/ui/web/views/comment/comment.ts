// One comment: who wrote it, how it is coded, its group, its text, and the original file beside the text.

import { citedNameOf } from '../../../../../rules/submitter.ts';
import type { CommentAttachment, CommentText, WithdrawnComment } from '../../../../actions/read-comment.ts';
import { citationOf } from '../../../../query/search/hits/citation.ts';
import { type Content, html, outsideLink, separated } from '../../markup/html.ts';
import { heldDocket } from '../../requests/held.ts';
import { changedLink, docketLink, originalLink, type Place, searchLink } from '../../requests/links.ts';
import type { PageRequest, View } from '../../requests/page-request.ts';
import { isOn } from '../../requests/search-address.ts';
import { type Trail, trailTo } from '../../requests/trail.ts';
import { badge, facts } from '../frame.ts';
import { gapWords } from '../gaps.ts';
import { groupPanel } from '../groups.ts';
import { markedTitle } from '../highlights.ts';
import { quoteOfTrail } from '../quotes.ts';
import { citationBox, placeIn, textOf } from '../text.ts';
import { trailBar } from '../trail-bar.ts';
import { whatToRead } from './reading-state.ts';
import { codedText, foldedExcerpts, loadCoding, workbench } from './workbench.ts';

const withdrawnView = (
  { docket, id, withdrawnReason: reason }: WithdrawnComment,
  trail: Trail | undefined,
): View => ({
  title: `${id} was withdrawn`,
  body: html`${trailBar(trail, id)}<p class="quiet"><a href="${docketLink(docket)}">${docket}</a></p>
    <h1>${id} was withdrawn</h1>
    <p>${reason ? `The agency's reason: ${reason}` : 'The agency gave no reason.'}</p>`,
});

function heading(url: URL, comment: CommentText, name: string): Content {
  const { docket, id, title, received, isLate, posted, category, city, state, notes } = comment;
  const tags = comment.tags.map((tag) => html`<a href="${searchLink({ tag })}">${tag}</a>`);
  return html`<p class="quiet"><a href="${docketLink(docket)}">${docket}</a></p>
    <h1>${markedTitle(url, name)}</h1>
    <p class="quiet">${separated([id, title !== name && title && markedTitle(url, title)])}</p>
    ${facts([
      ['Received', received && [received, ' ', isLate && badge('after the deadline', 'warn')]],
      ['Posted', posted],
      ['Category', category],
      ['From', [city, state].filter(Boolean).join(', ')],
      ['Tracking number', comment.trackingNumber],
      ['Name in the record', comment.correctedSubmitter !== null && (comment.submitter ?? 'none')],
      ['Tags', tags.length > 0 && separated(tags, ', ')],
      ...notes.map(({ by, text }): [string, Content] => [
        by ? `Note by ${by}` : 'Note',
        html`<span class="note">${text}</span>`,
      ]),
    ])}`;
}

async function postedView(
  pageRequest: PageRequest,
  comment: CommentText,
  trail: Trail | undefined,
): Promise<View> {
  const { url, person } = pageRequest;
  const quote = await quoteOfTrail(pageRequest, trail);
  const { docket, id, attachments, passages, group } = comment;
  const submitter = comment.correctedSubmitter ?? comment.submitter;
  const name = citedNameOf({ submitter, title: comment.title }) ?? id;
  const pdfs = new Set(attachments.flatMap(({ file, isPdf }) => (isPdf ? file : [])));
  // A page number inside an embedded file is not a page of the outer PDF.
  const ownPage = ({ file, member, page }: Place): number | null =>
    (pdfs.has(file ?? '') && !member && page) || null;

  function openLink(file: string, label: string, page: number | null = null): Content {
    if (!attachments.some(({ originals }) => originals.includes(file))) return null;
    const verb = pdfs.has(file) || /\.(pdf|png|jpe?g|gif)$/i.test(file) ? 'Open' : 'Download';
    return html`<a href="${originalLink(docket, id, file, page)}">${verb} ${label}${page && ` at page ${page}`}</a>`;
  }

  function cite(place: Place): Content {
    const { file = null, member = null, page = null, paragraph = null, lastPage, footnote } = place;
    const { number = null, title = null } = attachments.find((attachment) => attachment.file === file) ?? {};
    const at = {
      file,
      member,
      page,
      lastPage,
      paragraph,
      footnote,
      attachmentNumber: number,
      attachmentTitle: title,
    };
    return citationBox(
      citationOf({ ...comment, ...at, submitter }),
      [
        file !== null && openLink(file, 'the original', ownPage(place)),
        outsideLink(comment.url, 'regulations.gov'),
      ],
      quote,
    );
  }

  function about({ file, status, originals, gap }: CommentAttachment): Content {
    const links = originals.map((original) => openLink(original, original));
    const isElsewhere = links.length === 0 && status !== 'missing' && status !== 'withheld';
    return html`<p class="quiet">${separated(links)} ${isElsewhere && `${file} is gone from the comment's folder, or is only a link to a file elsewhere.`} ${gap && gapWords(gap)}</p>`;
  }

  const place = placeIn(url);
  const beside = place.file ?? [...pdfs][0];
  const original =
    beside !== undefined &&
    pdfs.has(beside) &&
    html`<object type="application/pdf" data="${originalLink(docket, id, beside, ownPage(place) ?? 1)}&amp;navpanes=0&amp;view=FitH" aria-label="The original of ${beside}"><p class="panel">This browser does not show PDF files here.</p></object>`;
  // The workbench needs the room beside the text, so there the original is shown only on request.
  const isBeside = Boolean(original) && (!person || isOn(url, 'original'));
  const coding = await loadCoding(pageRequest, comment);
  const text = textOf(url, { trail, attachments, passages, cite, about, ...codedText(pageRequest, coding) });
  const aboutGroup = group && groupPanel(group);
  const letter = html`<div class="${isBeside ? 'beside' : 'alone'}">
    <article class="reading" id="letter" data-live>
      ${heading(url, comment, name)}
      ${coding.problems}
      ${coding.reading ? whatToRead(coding.reading, aboutGroup) : aboutGroup}
      ${!person && foldedExcerpts(pageRequest, coding, text)}
      ${text.markup}
    </article>
    ${isBeside && original}
  </div>`;
  const originalSwitch =
    original &&
    html`<p class="wide-only"><a href="${changedLink(url, { original: isBeside ? null : 1 })}">${isBeside ? 'Hide the original' : 'Show the original beside the text'}</a></p>`;
  const { body, commands } = person
    ? workbench({ ...pageRequest, person }, coding, { text, letter, originalSwitch })
    : { body: letter, commands: null };
  return {
    title: name === id ? id : `${name} · ${id}`,
    body: html`${trailBar(trail, name)}${body}`,
    commands,
  };
}

export async function commentView(pageRequest: PageRequest, typedDocket: string, id: string): Promise<View> {
  const comment = await pageRequest.workspace.readComment(heldDocket(pageRequest, typedDocket), id);
  const trail = await trailTo(pageRequest);
  return comment.withdrawn ? withdrawnView(comment, trail) : postedView(pageRequest, comment, trail);
}
