// The bar above a text that a search led to. It says which hit this is, and leads on or back.

import { grouped } from '../../../figures.ts';
import { type Content, html } from '../markup/html.ts';
import { hitKey, hitLink, listLink, type NumberedHit, type Trail } from '../requests/trail.ts';
import { keyHint } from './frame.ts';

const step = (to: NumberedHit | undefined, label: string, key: string): Content =>
  to
    ? html`<a href="${hitLink(to)}" aria-keyshortcuts="${key}">${label}${keyHint(key)}</a>`
    : html`<span class="quiet">${label}</span>`;

export function trailBar(trail: Trail | undefined, name: string): Content {
  if (!trail) return null;
  const { number, total, current, previous, next } = trail;
  const back = html`<a href="${listLink(trail)}" aria-keyshortcuts="b">← Results${keyHint('b')}</a>`;
  if (!current) {
    return html`<nav class="trail" aria-label="Hits">${back}<span>The results have changed since this link was made.</span></nav>`;
  }
  return html`<nav class="trail" aria-label="Hits" data-reading="${hitKey(current.hit)}">
    ${back}
    <span class="position"><strong>Hit ${grouped(number)}${total !== undefined && ` of ${grouped(total)}`}</strong> <span class="quiet">${name}</span></span>
    ${step(previous, 'Previous', 'p')} ${step(next, 'Next', 'n')}
  </nav>`;
}
