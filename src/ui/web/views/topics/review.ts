// The review: how much has been read, each person's share, where people disagree, and the log.

import type { Outline } from '../../../../../rules/topics/topic.ts';
import type { LogEntry } from '../../../../actions/review/log.ts';
import type { ReviewOrder } from '../../../../actions/review/orders.ts';
import type { Review } from '../../../../actions/review/review.ts';
import { counted, grouped } from '../../../../figures.ts';
import { STANCE_LABELS } from '../../../../query/coded/stances.ts';
import type { Conflict } from '../../../../query/review/conflicts.ts';
import { type Content, html, separated } from '../../markup/html.ts';
import { type Scope, scopeIn } from '../../requests/held.ts';
import { commentLink, excerptLink } from '../../requests/links.ts';
import { loadPage, type PageRequest, type View } from '../../requests/page-request.ts';
import { isOn } from '../../requests/search-address.ts';
import { facts, hiddenFields, keyHint, pager } from '../frame.ts';
import { shortened } from '../shortened.ts';
import { scopeLine } from './scope.ts';

const LOG_PER_PAGE = 30;
const MOST_CONFLICTS = 100;
const QUOTED_CHARACTERS = 400;

const ORDER_LABELS: Readonly<Record<ReviewOrder, string>> = {
  posted: "The agency's order",
  teach: 'What would teach the most',
  sample: 'The blind sample',
};

export function progressBar({ toRead, read, withGap, unread, conflicts }: Review): Content {
  const parts = [
    `${grouped(read)} of ${counted(toRead, 'distinct text')} read`,
    withGap > 0 && `${grouped(withGap)} more read but for a gap`,
    `${grouped(unread)} unread`,
    conflicts > 0 && counted(conflicts, 'conflict'),
  ];
  return html`<progress value="${read}" max="${toRead || 1}" aria-label="Texts read"></progress><p>${separated(parts)}</p>`;
}

const startForm = ({
  docket,
}: Scope): Content => html`<form class="fields" action="/next">${hiddenFields({ docket })}
  <label>Order <select name="order">${Object.entries(ORDER_LABELS).map(([order, label]) => html`<option value="${order}">${label}</option>`)}</select></label>
  <button class="primary" aria-keyshortcuts="r">Open the next unread${keyHint('r')}</button>
</form>`;

function account({ comments }: Review): Content {
  const unlessNone = (count: number): Content => count > 0 && grouped(count);
  return html`<h2>Every comment</h2>${facts([
    ['Comments', grouped(comments.total)],
    ['Read', grouped(comments.read)],
    ['Read in another copy', unlessNone(comments.covered)],
    ['Read but for a gap', unlessNone(comments.withGap)],
    ['Unread', grouped(comments.unread)],
    ['Withdrawn', unlessNone(comments.withdrawn)],
    ['Not fetched', unlessNone(comments.notHeld)],
    ['Not built', unlessNone(comments.unbuilt)],
  ])}`;
}

function peopleSection(
  { people, unassigned }: Review,
  { docket }: Scope,
  person: string | undefined,
): Content {
  const rows = people.map(
    ({ name, assigned, unread, read }) =>
      html`<tr><th scope="row">${name}</th>${[assigned, unread, read].map((count) => html`<td>${grouped(count)}</td>`)}</tr>`,
  );
  return html`<h2>People</h2>
    ${rows.length > 0 && html`<table><thead><tr><th scope="col">Person</th><th scope="col">In their share</th><th scope="col">Of those, unread</th><th scope="col">Read by them</th></tr></thead><tbody>${rows}</tbody></table>`}
    <p class="quiet">${people.some(({ assigned }) => assigned > 0) ? `Unread and in nobody's share: ${counted(unassigned, 'text')}.` : 'The work has not been shared out.'}</p>
    ${
      person &&
      html`<form class="fields" data-edit="share"><input type="hidden" name="docket" value="${docket}">
        <label>Share the unread texts among <input type="text" id="people" name="people" placeholder="Names, with commas between" required autocomplete="off"></label>
        <button id="share">Share out</button>
      </form>`
    }`;
}

const titleIn = ({ byId }: Outline, topic: string): string => byId.get(topic)?.title ?? topic;

const conflictItem = (outline: Outline, { docket, id, topic, sides }: Conflict): Content => html`<li>
  <p><a href="${excerptLink({ docket, ...sides[0]! })}"><strong>${id}</strong></a> <span class="quiet">${titleIn(outline, topic)}</span></p>
  ${sides.map(({ id: on, key, by, position, quote }) => html`<p>${by}${on !== id && html`, on <a href="${excerptLink({ docket, id: on, key })}">${on}</a>`}: ${STANCE_LABELS[position]}${quote === null && ', on the whole comment'}</p>${quote && html`<blockquote dir="auto">${shortened(quote, QUOTED_CHARACTERS)}</blockquote>`}`)}
</li>`;

function conflictSection({ listedConflicts: all }: Review, outline: Outline): Content {
  if (all.length === 0) return html`<h2>Conflicts</h2><p>No two people disagree on a passage's position.</p>`;
  return html`<h2>Conflicts</h2>
    <p class="quiet">Every side is kept until its coder changes it.${all.length > MOST_CONFLICTS && html` These are the first ${MOST_CONFLICTS}, and <code>pipeline review</code> lists all.`}</p>
    <ol class="list quotes">${all.slice(0, MOST_CONFLICTS).map((conflict) => conflictItem(outline, conflict))}</ol>`;
}

function logTable(entries: readonly LogEntry[], outline: Outline): Content {
  if (entries.length === 0) return html`<p>Nobody has read or coded anything yet.</p>`;
  const rows = entries.map(({ at, by, action, docket, id, topic, detail }) => {
    const comment = id !== null && docket !== null && html`<a href="${commentLink(docket, id)}">${id}</a>`;
    return html`<tr><td>${at.slice(0, 16).replace('T', ' ')}</td><td>${by}</td><td>${action}</td><td>${separated([comment, topic && titleIn(outline, topic), detail])}</td></tr>`;
  });
  return html`<div class="cells" tabindex="0" role="region" aria-label="Log"><table class="log">
    <thead><tr><th scope="col">When (UTC)</th><th scope="col">Who</th><th scope="col">Did</th><th scope="col">What</th></tr></thead>
    <tbody>${rows}</tbody>
  </table></div>`;
}

export async function reviewView(pageRequest: PageRequest): Promise<View> {
  const { workspace, url, person } = pageRequest;
  const scope = scopeIn(pageRequest);
  const { targets } = scope;
  const [review, outline] = [await workspace.review({ targets }), await workspace.outline()];
  const { list, page, last } = await loadPage(
    url,
    LOG_PER_PAGE,
    async ({ offset, limit }) => {
      const { entries, total } = await workspace.reviewLog({ targets, limit: offset + limit });
      return { total, entries: entries.toReversed().slice(offset) };
    },
    ({ total }) => total,
  );
  const body = html`<div id="review" data-live>
    <p class="quiet">${scopeLine(pageRequest, scope)}</p>
    <h1>Review</h1>
    ${isOn(url, 'done') && html`<p class="panel">Nothing is left for you to read${review.unread > 0 && ' in your share, in that order'}.</p>`}
    ${
      page === 1 && [
        progressBar(review),
        review.unread > 0 && startForm(scope),
        account(review),
        peopleSection(review, scope, person),
        conflictSection(review, outline),
      ]
    }
    <h2>Log</h2>
    ${logTable(list.entries, outline)}
    ${pager(url, page, { last })}
  </div>`;
  return { title: 'Review', body };
}
