// One topic: its counts by position, who raised it, and its quotes. Its suggestions are on a page of their own.

import { COUNTED_POSITIONS, type CountedPosition } from '../../../../../rules/topics/position.ts';
import type { Tally, TopicCommenter, TopicDetails } from '../../../../actions/topics.ts';
import { counted, grouped } from '../../../../figures.ts';
import { STANCE_LABELS } from '../../../../query/coded/stances.ts';
import { type Content, html, separated } from '../../markup/html.ts';
import { type Scope, scopeIn } from '../../requests/held.ts';
import { changedLink, commentLink, searchLink, topicLink, topicsLink } from '../../requests/links.ts';
import { loadPage, type PageRequest, textIn, type View } from '../../requests/page-request.ts';
import { isOn } from '../../requests/search-address.ts';
import { pager } from '../frame.ts';
import { chartOf } from './outline.ts';
import { quoteList } from './quotes.ts';
import { scopeLine } from './scope.ts';

const PER_PAGE = 20;
const FIRST_FEW = 6;
const MOST_NAMED = 300;

const LABELS: Readonly<Record<CountedPosition, string>> = { ...STANCE_LABELS, unset: 'Not set' };

function countTable(url: URL, { confirmed, suggested, atLeast }: TopicDetails): Content {
  const cells = ({ records, distinct, submissions }: Tally): Content =>
    [records, distinct, submissions].map((count) => html`<td>${grouped(count)}</td>`);
  const row = (label: Content, tally: Tally): Content =>
    html`<tr><th scope="row">${label}</th>${cells(tally)}</tr>`;
  const link = (position: CountedPosition): Content =>
    html`<a href="${changedLink(url, { position, page: null, suggested: null })}#quotes">${LABELS[position]}</a>`;
  const taken = COUNTED_POSITIONS.filter((position) => confirmed.positions[position].records > 0);
  const sum = taken.reduce((total, position) => total + confirmed.positions[position].records, 0);
  return html`<h2>Positions</h2><table class="figures">
    <thead><tr><th scope="col">Position</th><th scope="col">Comments</th><th scope="col">Distinct</th><th scope="col">Submissions${atLeast && ', at least'}</th></tr></thead>
    <tbody>
      ${taken.map((position) => row(link(position), confirmed.positions[position]))}
      ${row(html`<strong>Confirmed</strong>`, confirmed)}
      ${suggested.records > 0 && row('Suggested', suggested)}
    </tbody>
  </table>
  <p class="quiet">“Distinct” counts each form letter once. ${sum > confirmed.records && 'A comment that takes several positions is counted under each.'}</p>`;
}

function commenterRow({ name, kind, comments, positions }: TopicCommenter): Content {
  const { docket, id } = comments[0]!;
  return html`<tr><th scope="row"><a href="${commentLink(docket, id)}">${name ?? id}</a> <span class="quiet">${separated([kind !== 'other' && kind, comments.length > 1 && counted(comments.length, 'comment')])}</span></th>
    <td>${positions.map((position) => LABELS[position]).join(', ')}</td></tr>`;
}

const commenterTable = (commenters: readonly TopicCommenter[]): Content =>
  html`<table><thead><tr><th scope="col">Commenter</th><th scope="col">Position</th></tr></thead><tbody>${commenters.map(commenterRow)}</tbody></table>`;

function whoRaisedIt(
  { id, commenters, totalCommenters }: TopicDetails,
  { docket }: Scope,
  position: string | undefined,
): Content {
  const more = commenters.slice(FIRST_FEW);
  return (
    commenters.length > 0 &&
    html`<h2>Who raised it</h2>
    <p>${counted(totalCommenters, 'commenter')}${position && ` with the position “${LABELS[position as CountedPosition]}”`}. <a href="${searchLink({ docket, topic: id, position })}">Search or export their comments</a></p>
    ${commenterTable(commenters.slice(0, FIRST_FEW))}
    ${more.length > 0 && html`<details><summary>The next ${grouped(more.length)}</summary>${commenterTable(more)}</details>`}`
  );
}

function tabs(url: URL, { suggested }: TopicDetails, position: string | undefined): Content {
  const isSuggested = isOn(url, 'suggested');
  const tab = (label: string, isCurrent: boolean, changes = {}): Content =>
    html`<a href="${changedLink(url, { page: null, position: null, suggested: null, ...changes })}#quotes"${isCurrent && html` aria-current="page"`}>${label}</a>`;
  return html`<nav class="tabs" aria-label="Quotes">
    ${tab('Confirmed', !isSuggested && !position)}
    ${position && tab(LABELS[position as CountedPosition], !isSuggested, { position })}
    ${(isSuggested || suggested.records > 0) && tab('Suggested', isSuggested, { suggested: 1 })}
  </nav>`;
}

export async function topicView(pageRequest: PageRequest, typed: string): Promise<View> {
  const { workspace, url } = pageRequest;
  const scope = scopeIn(pageRequest);
  const { docket, targets } = scope;
  const isSuggested = isOn(url, 'suggested');
  // `topic` refuses a position that is not one.
  const position = textIn(url, 'position') as CountedPosition | undefined;
  async function load(range: { offset: number; limit: number }): Promise<TopicDetails> {
    const topic = await workspace.topic(typed, { targets, position, commenterLimit: MOST_NAMED, ...range });
    if (!isSuggested) return topic;
    const { excerpts, total } = await workspace.excerpts({
      targets,
      topic: topic.id,
      suggested: 'only',
      ...range,
    });
    return { ...topic, excerpts, total };
  }
  const { list: topic, page, last } = await loadPage(url, PER_PAGE, load, ({ total }) => total);
  const { id, title, parent, description, query, response, subtopics, excerpts, total } = topic;
  const { byId } = await workspace.outline();
  const linked = (other: string): Content =>
    html`<a href="${topicLink(other, { docket })}">${byId.get(other)?.title ?? other}</a>`;

  const body = html`<p class="quiet">${separated([scopeLine(pageRequest, scope), html`<a href="${topicsLink(docket)}">Topics</a>`, parent !== null && linked(parent)])}</p>
    <div class="row apart"><h1>${title}</h1><a href="#quotes">To the quotes</a></div>
    ${description && html`<p class="note reading">${description}</p>`}
    ${query && html`<p class="quiet">Suggested by the query <code>${query}</code></p>`}
    ${response && html`<div class="panel reading"><strong>Response</strong><p class="note">${response}</p></div>`}
    ${
      page === 1 && [
        countTable(url, topic),
        subtopics.length > 0 &&
          html`<h2>Subtopics</h2><p class="quiet">They are included in this topic's counts and confirmed quotes.</p>${chartOf(
            subtopics.map((one) => ({ ...one, depth: one.depth - topic.depth - 1 })),
            scope,
          )}`,
        whoRaisedIt(topic, scope, position),
      ]
    }
    <h2 id="quotes">Quotes</h2>
    ${tabs(url, topic, position)}
    <p class="quiet">${isSuggested ? `${counted(total, 'suggestion')}, which nobody has confirmed.${subtopics.length > 0 ? ' Each subtopic lists its own.' : ''}` : `${counted(total, 'excerpt')}.`}</p>
    ${quoteList(excerpts, { isSuggested, topicName: (other) => other !== id && linked(other) })}
    ${pager(url, page, { last })}`;
  return { title, body };
}
