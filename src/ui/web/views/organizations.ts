// Who commented: the organizations of a docket, each leading to its comments.

import type { Organization } from '../../../actions/orgs.ts';
import type { DocketSummary } from '../../../actions/status.ts';
import type { Workspace } from '../../../actions/workspace.ts';
import { counted, grouped } from '../../../figures.ts';
import { type Content, html, separated } from '../markup/html.ts';
import { heldDocket } from '../requests/held.ts';
import { docketLink, organizationsLink, searchLink } from '../requests/links.ts';
import { pageIn, type PageRequest, textIn, unlessUnbuilt, type View } from '../requests/page-request.ts';
import { pager } from './frame.ts';

const FIRST_FEW = 10;
const PER_PAGE = 100;
// Gathering the names reads every comment's submitter, which would hold up the page of a larger docket.
const MOST_COMMENTS_GATHERED = 50_000;

const organizationsIn = async (workspace: Workspace, docket: string): Promise<readonly Organization[]> =>
  (await workspace.orgs({ targets: [`docket:${docket}`] }).catch(unlessUnbuilt({ organizations: [] })))
    .organizations;

const row = (docket: string, { name, variants, kind, comments }: Organization): Content => html`<tr>
  <th scope="row"><a href="${searchLink({ docket, submitter: name })}">${name}</a>${variants.length > 1 && html` <span class="quiet">also ${variants.slice(1).join('; ')}</span>`}</th>
  <td class="quiet">${kind}</td><td>${grouped(comments)}</td>
</tr>`;

const table = (docket: string, organizations: readonly Organization[]): Content =>
  organizations.length > 0 &&
  html`<table class="organizations">
    <thead><tr><th scope="col">Organization</th><th scope="col">Kind</th><th scope="col">Comments</th></tr></thead>
    <tbody>${organizations.map((organization) => row(docket, organization))}</tbody>
  </table>`;

function summary(docket: string, organizations: readonly Organization[]): Content {
  const comments = organizations.reduce((sum, each) => sum + each.comments, 0);
  const kinds = new Map<string, number>();
  for (const { kind } of organizations) kinds.set(kind, (kinds.get(kind) ?? 0) + 1);
  const links = [...kinds]
    .sort(([, a], [, b]) => b - a)
    .map(([kind, count]) => html`<a href="${organizationsLink(docket, kind)}">${kind}</a> ${grouped(count)}`);
  return html`<p>The records name <a href="${organizationsLink(docket)}">${counted(organizations.length, 'organization')}</a>, in ${counted(comments, 'comment')}.
      <a href="${searchLink({ docket, 'count-by': 'submitter' })}">Count every submitter</a></p>
    <p class="quiet">${separated(links)}</p>
    <p class="quiet">A kind is guessed from the name, unless you have set it. A letter may be on record under the person who sent it: <code>pipeline orgs --suggest</code> finds those.</p>`;
}

export async function whoCommented(workspace: Workspace, { id, comments }: DocketSummary): Promise<Content> {
  const all = html`<a href="${organizationsLink(id)}">All the organizations</a>`;
  if (comments > MOST_COMMENTS_GATHERED) return html`<p>${all}</p>`;
  const organizations = await organizationsIn(workspace, id);
  return [
    summary(id, organizations),
    table(id, organizations.slice(0, FIRST_FEW)),
    organizations.length > FIRST_FEW && html`<p>${all}</p>`,
  ];
}

export async function organizationsView(pageRequest: PageRequest, typed: string): Promise<View> {
  const { workspace, url } = pageRequest;
  const [docket, kind] = [heldDocket(pageRequest, typed), textIn(url, 'kind')];
  const all = await organizationsIn(workspace, docket);
  const listed = all.filter((organization) => organization.kind === (kind ?? organization.kind));
  const { page, last, offset } = pageIn(url, listed.length, PER_PAGE);
  const title = `Who commented${kind ? `: ${kind}` : ''}`;
  const body = html`<p class="quiet"><a href="${docketLink(docket)}">${docket}</a></p>
    <h1>${title}</h1>
    ${summary(docket, all)}
    ${table(docket, listed.slice(offset, offset + PER_PAGE))}
    ${pager(url, page, { last })}`;
  return { title: `${title} · ${docket}`, body };
}
