// Each part of a docket's notice, with who answered it.

import type { AnsweredPart, Answerer } from '../../../actions/notice-answers.ts';
import { counted, grouped } from '../../../figures.ts';
import { type Content, html, separated } from '../markup/html.ts';
import { heldDocket } from '../requests/held.ts';
import { commentLink, docketLink, topicLink } from '../requests/links.ts';
import type { PageRequest, View } from '../requests/page-request.ts';
import { badge } from './frame.ts';

const FIRST_FEW = 12;
// A deeper part would leave no room for its words on a phone.
const DEEPEST_INDENT = 4;

const nameOf = (docket: string, { name, id, suggested }: Answerer): Content =>
  html`<a href="${commentLink(docket, id)}">${name ?? id}</a>${!suggested && html` ${badge('confirmed', 'good')}`}`;

function answerersOf(docket: string, { answerers, others }: AnsweredPart): Content {
  const names = answerers.map((answerer) => nameOf(docket, answerer));
  if (others > 0) names.push(counted(others, 'other comment'));
  const more = names.slice(FIRST_FEW);
  return [
    names.length > 0 && html`<p>${separated(names.slice(0, FIRST_FEW))}</p>`,
    more.length > 0 && html`<details><summary>More</summary><p>${separated(more)}</p></details>`,
  ];
}

function countsOf(docket: string, { id, confirmed, suggested, answerers }: AnsweredPart): Content {
  if (confirmed + suggested === 0) return 'No comment is linked.';
  const suggestions = `${confirmed > 0 ? `${grouped(suggested)} more` : counted(suggested, 'comment')} suggested`;
  // A topic's view lists only its own suggestions, and not its subtopics'.
  const hasOwn = answerers.some((answerer) => answerer.suggested);
  return separated([
    confirmed > 0 &&
      html`<a href="${topicLink(id, { docket })}">${counted(confirmed, 'comment')} confirmed</a>`,
    suggested > 0 &&
      (hasOwn
        ? html`<a href="${topicLink(id, { docket, suggested: 1 })}#quotes">${suggestions}</a>`
        : suggestions),
  ]);
}

/** A question's title is a part of its text. The whole is shown in its place, unless the user has retitled it. */
function wordsOf({ title, description = '' }: AnsweredPart): { heading: string; detail: string } {
  const [, number = '', words = ''] = /^(Q\S+ )?(.*?)…?$/s.exec(title)!;
  return description.includes(words) && words
    ? { heading: number + description, detail: '' }
    : { heading: title, detail: description };
}

function partItem(docket: string, part: AnsweredPart): Content {
  const { heading, detail } = wordsOf(part);
  const level = Math.min(part.depth + 2, 6);
  return html`<section class="part depth-${Math.min(part.depth, DEEPEST_INDENT)}${part.description && ' question'}">
    <h${level}>${heading}</h${level}>
    ${detail && html`<p>${detail}</p>`}
    <p class="quiet">${countsOf(docket, part)}</p>
    ${answerersOf(docket, part)}
  </section>`;
}

export async function noticeAnswersView(pageRequest: PageRequest, typed: string): Promise<View> {
  const docket = heldDocket(pageRequest, typed);
  const parts = await pageRequest.workspace.noticeAnswers(docket);
  const about =
    parts.length > 0
      ? html`<p>A comment is suggested for a part when it cites the part, quotes it, or matches its topic. Other comments may speak to the part too. A section's count includes its parts.</p>`
      : html`<p>The outline has no part of this docket's notice. Run <code>pipeline topics --from-notice ${docket}</code>, and then <code>pipeline build</code>.</p>`;
  const title = 'Who answered the notice';
  const body = html`<p class="quiet"><a href="${docketLink(docket)}">${docket}</a></p>
    <h1>${title}</h1>
    ${about}
    ${parts.map((part) => partItem(docket, part))}`;
  return { title: `${title} · ${docket}`, body };
}
