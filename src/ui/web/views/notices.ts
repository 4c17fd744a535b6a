// A docket's Federal Register notices: the notices that can be read here, and the notices that search cannot see.

import type { Workspace } from '../../../actions/workspace.ts';
import type { CollectionStatus } from '../../../build/reports/collection-status.ts';
import { type Content, html, separated } from '../markup/html.ts';
import { documentLink, noticeAnswersLink } from '../requests/links.ts';
import { unlessUnbuilt } from '../requests/page-request.ts';
import { noticeGapItem } from './gaps.ts';

export async function noticeList(
  workspace: Workspace,
  docket: string,
  status: CollectionStatus | undefined,
): Promise<Content> {
  if (!status) return null;
  const { hits } = await workspace
    .search({ docket: [docket], collection: 'rules', limit: 0 })
    .catch(unlessUnbuilt({ hits: [] }));
  const gaps = typeof status.gaps === 'number' ? [] : status.gaps;
  return html`<h2>Federal Register notices</h2><ul class="list">
    ${hits.map(
      (hit) =>
        html`<li><p><a href="${documentLink(hit.tree, hit.branch)}">${hit.title ?? hit.id}</a> <span class="quiet">${separated([hit.id, hit.posted])}</span></p></li>`,
    )}
    ${gaps.map(noticeGapItem)}
  </ul>
  ${hits.length > 0 && html`<p><a href="${noticeAnswersLink(docket)}">Who answered each part</a></p>`}`;
}
