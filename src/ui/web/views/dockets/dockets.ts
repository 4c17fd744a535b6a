// The list of dockets, each with its state, counts and chart, and one docket's page, which adds its groups and gaps.

import { easternDay } from '../../../../../rules/dates.ts';
import type { DocketSummary, QuickDocketStatus, QuickStatus } from '../../../../actions/status.ts';
import type { Workspace } from '../../../../actions/workspace.ts';
import { counted, grouped } from '../../../../figures.ts';
import { commentPeriod } from '../../../comment-period.ts';
import { type Content, html, separated } from '../../markup/html.ts';
import { noticeGapsOf, statusOfDocket } from '../../requests/docket-status.ts';
import { docketLink, gapsLink, groupsLink, searchLink } from '../../requests/links.ts';
import { pageIn, type PageRequest, type View } from '../../requests/page-request.ts';
import { attachmentsRead } from '../attachments-read.ts';
import { chart } from '../chart.ts';
import { badge, facts, hiddenFields, pager, problem, searchBox, WITH_FORMS } from '../frame.ts';
import { gapList, gapsByStatus, unbuiltNotice } from '../gaps.ts';
import { groupList } from '../groups.ts';
import { noticeList } from '../notices.ts';
import { whoCommented } from '../organizations.ts';
import { receivedIn } from '../received.ts';
import { docketTopics } from './docket-topics.ts';

const DOCKETS_PER_PAGE = 10;
const FIRST_FEW = 5;

function stateLine({ id, title, rules, closes, sealedAt }: DocketSummary): Content {
  const state = sealedAt ? badge(`sealed ${easternDay(sealedAt)}`, 'good') : badge('not sealed');
  const details = [
    title !== null && id,
    rules.join(', '),
    closes && `comment period ${commentPeriod(closes)}`,
  ];
  return html`<p class="quiet">${state} ${separated(details)}</p>`;
}

function completeness({ posted, proven, lastPullAt }: DocketSummary): string {
  const sentences = [
    posted !== null && `The agency has posted ${grouped(posted)}.`,
    proven
      ? 'Proven complete.'
      : `Not proven complete${posted === null ? ', which takes a regulations.gov API key' : ''}.`,
    lastPullAt !== null && `Last pulled ${easternDay(lastPullAt)}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

async function overview(
  workspace: Workspace,
  status: QuickStatus,
  docket: QuickDocketStatus,
  groupCount: number,
): Promise<Content> {
  const { id, closes, comments, withdrawn, gaps, unbuilt } = docket;
  const received = await receivedIn(workspace, id, status.indexRevision);
  const read = await attachmentsRead(workspace, docket);
  const linked = (link: string, count: number): Content =>
    count > 0 ? html`<a href="${link}">${grouped(count)}</a>` : '0';
  return html`${stateLine(docket)}
    ${facts([
      ['Comments held', linked(searchLink({ docket: id }), comments)],
      ['Withdrawn', grouped(withdrawn)],
      ['Form letters', linked(groupsLink(id), groupCount)],
      read.fact,
      ['Gaps', linked(gapsLink(id), gaps + noticeGapsOf(status, id).length)],
    ])}
    <p class="quiet">${completeness(docket)}</p>
    ${unbuiltNotice(unbuilt)}${read.notice}
    ${chart(id, received, closes)}`;
}

export async function docketsView({ workspace, dockets, url }: PageRequest): Promise<View> {
  const { page, last, offset } = pageIn(url, dockets.length, DOCKETS_PER_PAGE);
  const shown = dockets.slice(offset, offset + DOCKETS_PER_PAGE);
  const status = await workspace.quickStatus({ dockets: shown, notices: true });

  async function sectionOf(id: string): Promise<Content> {
    const failure = status.failures?.find(({ node }) => node === `docket:${id}`);
    if (failure) return html`<h2>${id}</h2>${problem(failure)}`;
    const docket = status.dockets.find((row) => row.id === id)!;
    const { total, duplicates } = await workspace.docketGroups(id, { limit: 1 });
    return html`<h2><a href="${docketLink(id)}">${docket.title ?? id}</a></h2>
      ${await overview(workspace, status, docket, total - duplicates)}`;
  }

  const sections: Content[] = [];
  for (const id of shown) sections.push(html`<section class="docket">${await sectionOf(id)}</section>`);
  const body = html`<h1>Dockets</h1>${sections}
    ${dockets.length === 0 && html`<p>No docket is tracked here. Start with <code>pipeline build docket:CMS-2026-2377</code>, and load this page again.</p>`}
    ${pager(url, page, { last })}`;
  return { title: 'Dockets', body };
}

export async function docketView(pageRequest: PageRequest, typed: string): Promise<View> {
  const { workspace, person } = pageRequest;
  const status = await statusOfDocket(pageRequest, typed, {
    listGaps: { limit: FIRST_FEW },
    notices: true,
  });
  const { docket, collections } = status;
  const { id, title, gaps, listedGaps } = docket;
  const groups = await workspace.docketGroups(id, { limit: FIRST_FEW });
  const body = html`<div class="docket">
      <h1>${title ?? id}</h1>
      ${await overview(workspace, status, docket, groups.total - groups.duplicates)}
    </div>
    <form class="query" action="/search" role="search" autocomplete="off">
      ${searchBox('', 'Search this docket')}${hiddenFields({ docket: id })}${WITH_FORMS}<button class="primary">Search</button>
    </form>
    ${await docketTopics(workspace, id, person !== undefined)}
    <h2>Who commented</h2>
    ${await whoCommented(workspace, docket)}
    <h2>Form letters</h2>
    ${groupList(groups)}
    ${groups.total > FIRST_FEW && html`<p><a href="${groupsLink(id)}">All ${counted(groups.total - groups.duplicates, 'form letter')}${groups.duplicates > 0 && `, and ${counted(groups.duplicates, 'duplicate')}`}</a></p>`}
    <h2>Gaps in comments</h2>
    ${listedGaps.length > 0 ? html`<p>${gapsByStatus(docket)}</p>${gapList(id, listedGaps)}` : html`<p>None in what has been built.</p>`}
    ${gaps > FIRST_FEW && html`<p><a href="${gapsLink(id)}">All ${grouped(gaps)} gaps</a></p>`}
    ${await noticeList(workspace, id, collections?.[0])}`;
  return { title: id, body, hasSearchBox: true };
}
