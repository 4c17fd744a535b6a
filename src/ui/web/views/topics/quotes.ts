// Lists excerpts from many comments, each leading to its words in the text.

import { counted } from '../../../../figures.ts';
import { STANCE_LABELS } from '../../../../query/coded/stances.ts';
import type { Excerpt } from '../../../../query/topics/excerpt.ts';
import { type Content, html, separated } from '../../markup/html.ts';
import { excerptLink } from '../../requests/links.ts';
import { badge } from '../frame.ts';
import { shortened } from '../shortened.ts';

// An excerpt may be a whole letter.
const QUOTED_CHARACTERS = 1200;

interface Options {
  /** Returns what to call an excerpt's topic, or nothing to leave it out. */
  readonly topicName: (id: string) => Content;
  readonly isSuggested?: boolean;
}

function itemOf(excerpt: Excerpt, { topicName }: Options): Content {
  const { id, submitter, topic, position, quote, lostQuote, note, by, suggested, citation, comments, whole } =
    excerpt;
  const details = [
    topicName(topic),
    `${suggested ? 'Suggested' : 'Coded'} by ${by}`,
    whole && 'the whole comment',
    comments > 1 && `in ${counted(comments, 'comment')} of a form letter`,
  ];
  return html`<li>
    <p><a href="${excerptLink(excerpt)}"><strong>${submitter ?? id}</strong></a> ${position && badge(STANCE_LABELS[position])} <span class="quiet">${separated(details)}</span></p>
    <blockquote dir="auto">${shortened(lostQuote ?? quote, QUOTED_CHARACTERS)}</blockquote>
    <p class="quiet">${citation}</p>
    ${note && html`<p class="note" dir="auto">Note: ${note}</p>`}
  </li>`;
}

export const quoteList = (excerpts: readonly Excerpt[], options: Options): Content =>
  html`<ol class="list quotes${options.isSuggested && ' suggested'}">${excerpts.map((excerpt) => itemOf(excerpt, options))}</ol>`;
