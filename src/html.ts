// Builds markup in which every value is text, unless it is markup that was built the same way.

import { printable } from './safe-text.ts';

class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

export type { Html };

/** `false`, null and undefined render as empty text, so that `condition && html` can be written in place. */
export type Content = Html | string | number | false | null | undefined | readonly Content[];

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (content === false || content === null || content === undefined) return '';
  if (typeof content === 'object') return content.map(markupOf).join('');
  return printable(String(content)).replaceAll(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** A value in an attribute must be inside quotes. */
export const html = (literals: TemplateStringsArray, ...values: Content[]): Html =>
  new Html(literals.reduce((markup, literal, index) => markup + markupOf(values[index - 1]) + literal));

/** Joins the items with a separator, and leaves out the empty items. */
export const separated = (items: readonly Content[], separator = ' · '): Content =>
  items.filter(Boolean).flatMap((item, index) => (index > 0 ? [separator, item] : [item]));

/** Renders no link for an address that is not http or https, because `javascript:` would run when followed. */
export const outsideLink = (url: string | null, label: string): Content =>
  url !== null && /^https?:\/\//i.test(url) && html`<a href="${url}" rel="noreferrer">${label}</a>`;
