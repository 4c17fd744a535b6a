// Says which dockets a view of topics or of the review covers, and links to the other choices.

import { type Content, html } from '../../markup/html.ts';
import type { Scope } from '../../requests/held.ts';
import { changedLink, docketLink } from '../../requests/links.ts';
import type { PageRequest } from '../../requests/page-request.ts';

export function scopeLine({ url, dockets }: PageRequest, { docket }: Scope): Content {
  const only = docket ?? (dockets.length === 1 ? dockets[0] : undefined);
  const all =
    dockets.length > 1 &&
    html` · <a href="${changedLink(url, { docket: null, page: null })}">All dockets</a>`;
  return only ? html`<a href="${docketLink(only)}">${only}</a>${all}` : 'All dockets';
}
