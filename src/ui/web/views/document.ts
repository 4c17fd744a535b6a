// A notice, or a document of the corpus. Only its text is shown, since its files may lie outside the workspace.

import type { Passage } from '../../../../rules/index.ts';
import { citeDocument } from '../../../query/search/hits/document-citation.ts';
import { type Content, html, outsideLink, separated } from '../markup/html.ts';
import { docketLink, type Place } from '../requests/links.ts';
import type { PageRequest, View } from '../requests/page-request.ts';
import { trailTo } from '../requests/trail.ts';
import { collectionBadge } from './frame.ts';
import { markedTitle } from './highlights.ts';
import { quoteOfTrail } from './quotes.ts';
import { citationBox, textOf } from './text.ts';
import { trailBar } from './trail-bar.ts';

export async function documentView(
  pageRequest: PageRequest,
  collectionId: string,
  name: string,
): Promise<View> {
  const { workspace, url } = pageRequest;
  const trail = await trailTo(pageRequest);
  const quote = await quoteOfTrail(pageRequest, trail);
  const document = await workspace.readDocument(collectionId, name);
  const { attachments, passages, submitter, posted } = document;
  const title = document.title ?? document.id;

  function cite(
    { file = null, page = null, member = null, paragraph = null, lastPage, footnote }: Place,
    passage?: Passage,
  ): Content {
    const at = { page: passage ? passage.page : page, member, anchor: passage?.anchor };
    // A paragraph can run over a page, and the address says which page is meant.
    const offset = document.pageTurns?.find(
      (turn) => turn.anchor === at.anchor && turn.page === page,
    )?.offset;
    const cited = citeDocument(document, {
      submitter,
      title,
      posted,
      file,
      passage: at,
      paragraph,
      offset,
      lastPage,
      footnote,
    });
    return citationBox(cited.citation, [outsideLink(cited.url, 'Open it on the web')], quote);
  }

  const docket =
    document.docket !== null && html`<a href="${docketLink(document.docket)}">${document.docket}</a>`;
  const body = html`${trailBar(trail, title)}<article class="reading">
    <h1>${markedTitle(url, title)}</h1>
    <p class="quiet">${collectionBadge(document.collection)} ${separated([document.id, submitter, posted, docket])}</p>
    ${textOf(url, { trail, attachments, passages, cite, about: () => null }).markup}
  </article>`;
  return { title, body };
}
