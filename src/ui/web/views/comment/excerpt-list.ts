// A comment's excerpts and suggestions, as a list with the buttons that act on each, and as markings in its text.

import { POSITIONS } from '../../../../../rules/topics/position.ts';
import type { Outline } from '../../../../../rules/topics/topic.ts';
import { counted } from '../../../../figures.ts';
import { STANCE_LABELS } from '../../../../query/coded/stances.ts';
import type { Excerpt } from '../../../../query/topics/excerpt.ts';
import { type Content, html, separated } from '../../markup/html.ts';
import { commentLink, EXCERPT, topicLink } from '../../requests/links.ts';
import type { Marking } from '../coded-words.ts';
import { badge, hiddenFields, keyHint } from '../frame.ts';
import { shortened } from '../shortened.ts';

// The list shows two lines of a quote, and the text has the rest.
const QUOTED_CHARACTERS = 300;
const FLAG_CHARACTERS = 32;

export interface ShownExcerpt extends Excerpt {
  /** The topic's title, or its id if the outline no longer has it. */
  readonly title: string;
  readonly isInOutline: boolean;
  readonly isInConflict: boolean;
}

/** This finds, among one comment's excerpts, what `review` lists as conflicts. */
const disagree = (a: Excerpt, b: Excerpt): boolean =>
  [a, b].every(({ suggested, position, state }) => !suggested && position !== null && state === 'placed') &&
  a.topic === b.topic &&
  a.by !== b.by &&
  a.position !== b.position &&
  a.start! < b.end! &&
  b.start! < a.end!;

export const shownExcerpts = (excerpts: readonly Excerpt[], outline: Outline): ShownExcerpt[] =>
  excerpts
    .map((excerpt) => ({
      ...excerpt,
      title: outline.byId.get(excerpt.topic)?.title ?? excerpt.topic,
      isInOutline: outline.byId.has(excerpt.topic),
      isInConflict: excerpts.some((other) => disagree(excerpt, other)),
    }))
    .toSorted((a, b) => (a.start ?? Infinity) - (b.start ?? Infinity) || 0);

function markingOf(excerpt: ShownExcerpt, isAsked: boolean): Marking[] {
  const { start, end, suggested, isInConflict, position } = excerpt;
  if (start === null || end === null || excerpt.whole) return [];
  const words = separated([shortened(excerpt.title, FLAG_CHARACTERS), position]);
  const [kind, tone, lead] = suggested
    ? (['suggested', 'suggestion', 'Suggested: '] as const)
    : isInConflict
      ? (['conflict', 'warn', 'Conflict: '] as const)
      : (['confirmed', '', ''] as const);
  return [
    {
      start,
      end,
      kind,
      flag: html`<span class="flag ${tone}"${isAsked && html` id="${EXCERPT}"`}>${lead}${words}</span>`,
    },
  ];
}

/** `asked` is the excerpt that the address leads to. */
export const markingsOf = (excerpts: readonly ShownExcerpt[], asked: ShownExcerpt | undefined): Marking[] =>
  excerpts.flatMap((excerpt) => markingOf(excerpt, excerpt === asked));

const button = (edit: string, label: string, key: string): Content =>
  html`<button class="small" data-edit="${edit}" data-key="${key}">${label}${keyHint(key)}</button>`;

const CHANGE = html`<button type="button" class="small" data-changes data-key="m">Change${keyHint('m')}</button>`;

function buttonsOf({ key, suggested, position, by }: ShownExcerpt, person: string): Content {
  if (!suggested && by !== person) return null;
  const positions = POSITIONS.map(
    (each, index) =>
      html`<button class="small" data-edit="${suggested ? 'confirm' : 'position'}" data-key="${index + 1}" name="position" value="${each}" aria-pressed="${String(!suggested && each === position)}">${STANCE_LABELS[each]}${keyHint(String(index + 1))}</button>`,
  );
  return html`<form data-edit>${hiddenFields({ key })}
    <div class="row">${suggested ? [button('confirm', 'Confirm', 'y'), button('reject', 'Reject', 'x')] : [CHANGE, button('remove', 'Remove', 'd')]}</div>
    <div class="row positions">${positions}</div>
  </form>`;
}

export interface ListOptions {
  readonly person: string | undefined;
  /** Returns the link to the part of a long text that has the excerpt, or undefined if this part has it. */
  readonly linkElsewhere: (excerpt: Excerpt) => string | undefined;
}

function itemOf(excerpt: ShownExcerpt, { person, linkElsewhere }: ListOptions): Content {
  const {
    key,
    docket,
    topic,
    title,
    position,
    quote,
    note,
    by,
    suggested,
    start,
    end,
    page,
    codedOn,
    whole: isWhole,
    lostQuote,
  } = excerpt;
  const [isLost, elsewhere] = [excerpt.state === 'lost', linkElsewhere(excerpt)];
  const classes = [suggested && 'suggested', isLost && 'lost', elsewhere && 'elsewhere']
    .filter(Boolean)
    .join(' ');
  const details = [
    suggested ? `Suggested by ${by}` : by,
    isWhole ? 'the whole comment' : page !== null && `page ${page}`,
    excerpt.comments > 1 && `counts for ${counted(excerpt.comments, 'comment')}`,
    codedOn && html`coded on <a href="${commentLink(docket, codedOn)}">${codedOn}</a>`,
    elsewhere && html`<a class="place" href="${elsewhere}">in another part</a>`,
    !excerpt.isInOutline && 'its topic is no longer in the outline',
  ];
  const name = excerpt.isInOutline ? html`<a href="${topicLink(topic, { docket })}">${title}</a>` : title;
  return html`<li class="${classes}" data-excerpt="${key}" data-topic="${topic}" data-position="${position}"${start !== null && !isWhole && html` data-from="${start}" data-to="${end}"`}>
    <div class="what"><p><strong>${name}</strong> ${position && badge(STANCE_LABELS[position])} ${excerpt.isInConflict && badge('conflict', 'warn')} ${isLost && badge('lost', 'warn')}</p>
    <p class="quiet">${separated(details)}</p>
    ${isLost && html`<p class="quiet">These words are no longer in the comment:</p>`}
    ${!isWhole && html`<blockquote dir="auto">${lostQuote ?? shortened(quote, QUOTED_CHARACTERS)}</blockquote>`}</div>
    ${note && html`<p class="note" dir="auto">${note}</p>`}
    ${person && buttonsOf(excerpt, person)}
  </li>`;
}

export const excerptList = (excerpts: readonly ShownExcerpt[], options: ListOptions): Content =>
  html`<ol class="excerpts">${excerpts.map((excerpt) => itemOf(excerpt, options))}</ol>`;
