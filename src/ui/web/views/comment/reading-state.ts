// What there is to read of a comment, who has read it, and the buttons that go on to the next.

import type { CommentReading } from '../../../../actions/review/reading-of.ts';
import { counted } from '../../../../figures.ts';
import { type Content, html, separated } from '../../markup/html.ts';
import { commentLink, reviewLink } from '../../requests/links.ts';
import { badge, hiddenFields, keyHint } from '../frame.ts';
import { gapWords } from '../gaps.ts';

const STATE_BADGES = {
  unread: badge('unread'),
  read: badge('read', 'good'),
  covered: badge('read in another copy', 'good'),
  withGap: badge('read, but for a gap', 'warn'),
};

const quotation = (text: string): Content => html`<blockquote dir="auto">${text}</blockquote>`;

function additionPanel({ docket, letter, added, leftOut }: CommentReading): Content {
  if (!letter || !added) return null;
  const link = html`<a href="${commentLink(docket, letter.id)}">a form letter</a>`;
  return html`<section class="panel" aria-label="Form letter">
    <p>This is ${link} that ${letter.isRead ? 'has been read' : 'is still unread'}.
      ${added.length > 0 ? 'Read what its writer added:' : 'Its writer added nothing.'}</p>
    ${added.map(({ text }) => quotation(text))}
    ${leftOut.length > 0 && html`<details><summary>Its writer left out or reworded ${counted(leftOut.length, 'sentence')}</summary>${leftOut.map(quotation)}</details>`}
  </section>`;
}

const gapNotice = ({ gaps }: CommentReading): Content =>
  gaps.length > 0 &&
  html`<div class="notice"><p><strong>This comment has ${gaps.length > 1 ? 'gaps' : 'a gap'}, so it cannot count as fully read.</strong></p>
    ${gaps.map((gap) => html`<p>${separated([gap.file, gapWords(gap)], ': ')}</p>`)}</div>`;

/** `groupPanel` is shown unless the comment is an addition to a form letter. */
export const whatToRead = (reading: CommentReading, groupPanel: Content): Content => [
  gapNotice(reading),
  additionPanel(reading) ?? groupPanel,
];

export function readingState(reading: CommentReading, person: string): Content {
  const { docket, id, state, readers, assignedTo, copies, readings, version } = reading;
  const isOwn = readings.some(({ by, isCurrent }) => by === person && isCurrent);
  const details = [
    readers.length > 0 && `Read by ${readers.join(', ')}`,
    assignedTo && (assignedTo === person ? 'In your share' : `In the share of ${assignedTo}`),
    copies > 1 && `Reading it covers ${counted(copies, 'comment')}`,
    readings.length > 0 &&
      readings.every(({ isCurrent }) => !isCurrent) &&
      'Its words have changed since it was read',
  ];
  return html`<h2><a href="${reviewLink({ docket })}">Review</a> ${STATE_BADGES[state]}</h2>
    <p class="quiet">${separated(details)}</p>
    ${isOwn && html`<form data-edit="unread">${hiddenFields({ docket, id, version })}<button class="small">Mark as unread</button></form>`}`;
}

/** `later` links to the next part of a long text. Only the last part can mark the whole as read. */
export function readingButtons(
  { docket, id, version, added }: CommentReading,
  later: string | undefined,
): Content {
  const onward =
    later && !added
      ? html`<a class="button primary" href="${later}" aria-keyshortcuts="r">Next part${keyHint('r')}</a>`
      : html`<button class="primary" aria-keyshortcuts="r">Read, and next${keyHint('r')}</button>`;
  return html`<form data-edit="read">${hiddenFields({ docket, id, version })}
    <button data-edit="skip" aria-keyshortcuts="R">Skip${keyHint('R')}</button> ${onward}
  </form>`;
}
