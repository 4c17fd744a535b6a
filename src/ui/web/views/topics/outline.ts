// The outline: the chart of topics, what is under none, and the links that download the reports.

import type { Outline } from '../../../../../rules/topics/topic.ts';
import { counted, grouped } from '../../../../figures.ts';
import { topicChart } from '../../../../query/report/chart.ts';
import type { TopicCounts } from '../../../../query/topic-counts/count-topics.ts';
import { type Content, html, separated } from '../../markup/html.ts';
import { type Scope, scopeIn } from '../../requests/held.ts';
import { exportLink, topicLink } from '../../requests/links.ts';
import { pageIn, type PageRequest, type View } from '../../requests/page-request.ts';
import { facts, hiddenFields, pager } from '../frame.ts';
import { quoteList } from './quotes.ts';
import { scopeLine } from './scope.ts';

const LOST_PER_PAGE = 20;

export const chartOf = (topics: TopicCounts['topics'], { docket }: Scope): Content =>
  topicChart(topics, (id) => topicLink(id, { docket }));

export function reportLinks({ docket }: Scope): Content {
  const link = (label: string, format: string, more = {}): Content =>
    html`<a href="${exportLink(format, { docket, ...more })}">${label}</a>`;
  return html`<p>Download: ${separated([
    link('Word report', 'docx'),
    link('Web report', 'html'),
    link('Organizations by topics', 'xlsx', { matrix: 1 }),
    link('Sheet of excerpts', 'xlsx', { by: 'excerpt' }),
  ])}</p>`;
}

const topicOptions = ({ list }: Outline): Content =>
  list.map(({ id, title, depth }) => html`<option value="${id}">${'– '.repeat(depth)}${title}</option>`);

const addForm = (outline: Outline): Content => html`<h2>Add a topic</h2>
  <form class="fields" data-edit="add-topic">
    <label>Title <input type="text" id="topic-title" name="title" required autocomplete="off"></label>
    ${outline.list.length > 0 && html`<label>Under <select name="parent"><option value="">No other topic</option>${topicOptions(outline)}</select></label>`}
    <button id="add">Add</button>
  </form>`;

function goneList({ gone }: TopicCounts, outline: Outline, person: string | undefined): Content {
  const remedy = (from: string): Content =>
    person && outline.list.length > 0
      ? html`<form class="fields" data-edit="move">${hiddenFields({ from })}
          <label>Move them, in every docket, to <select name="to" required><option value=""></option>${topicOptions(outline)}</select></label><button>Move</button></form>`
      : html`<p class="quiet">Move them with <code>pipeline topics --move</code>.</p>`;
  return (
    gone.length > 0 &&
    html`<h2>Topics that the outline no longer has</h2>
    <ul class="list">${gone.map(({ id, excerpts }) => html`<li><p><strong>${id}</strong> has ${counted(excerpts, 'excerpt')}.</p>${remedy(id)}</li>`)}</ul>`
  );
}

async function lostList(
  { workspace, url }: PageRequest,
  { targets }: Scope,
  count: number,
): Promise<Content> {
  if (count === 0) return null;
  const { page, last, offset } = pageIn(url, count, LOST_PER_PAGE);
  const { excerpts } = await workspace.excerpts({
    targets,
    state: 'lost',
    suggested: 'exclude',
    offset,
    limit: LOST_PER_PAGE,
  });
  return html`<h2>Lost excerpts</h2>
    <p>Their words are no longer in their comment, so they are in no count.</p>
    ${quoteList(excerpts, { topicName: (id) => id })}${pager(url, page, { last })}`;
}

export async function outlineView(pageRequest: PageRequest): Promise<View> {
  const { workspace, person } = pageRequest;
  const scope = scopeIn(pageRequest);
  const outline = await workspace.outline();
  const counts = await workspace.topics({ targets: scope.targets });
  const { topics, comments, noTopic, lost } = counts;
  const overview =
    topics.length === 0
      ? html`<p>There is no topic yet. ${person ? 'Add one here, write' : 'Write'} them in <code>topics.yaml</code>, or run <code>pipeline topics --from-notice</code>.</p>`
      : html`${facts([
          ['Topics', grouped(topics.length)],
          ['Comments under a topic', grouped(comments.records - noTopic.records)],
          ['Comments under no topic', grouped(noTopic.records)],
        ])}${chartOf(topics, scope)}${reportLinks(scope)}`;
  const body = html`<div id="outline" data-live>
    <p class="quiet">${scopeLine(pageRequest, scope)}</p>
    <h1>Topics</h1>
    ${outline.warnings.map((warning) => html`<p class="notice">${warning}</p>`)}
    ${overview}
    ${goneList(counts, outline, person)}
    ${await lostList(pageRequest, scope, lost)}
    ${person && addForm(outline)}
  </div>`;
  return { title: 'Topics', body };
}
