// Writes a report as one HTML file, which opens with no server and loads nothing.

import { createHash } from 'node:crypto';
import { grouped } from '../../../figures.ts';
import { type Content, type Html, html, outsideLink, separated } from '../../../html.ts';
import { topicChart } from '../chart.ts';
import {
  anchorOfTopic,
  type Block,
  type Cell,
  cellLinks,
  type Quote,
  type Report,
  type Table,
} from '../model.ts';
import { SCRIPT } from './script.ts';
import { STYLE } from './style.ts';

const TITLE = 'Summary of comments';
const [DEEPEST_HEADING, DEEPEST_INDENT] = [6, 3];

const hashOf = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

// The browser itself then refuses any other script or style, and every request.
const POLICY = `default-src 'none'; script-src ${hashOf(SCRIPT)}; style-src ${hashOf(STYLE)}; img-src data:; base-uri 'none'; form-action 'none'`;

const addressOf = (anchor: string): string => `#${encodeURIComponent(anchor)}`;

function contentOf(cell: Cell): Content {
  if (typeof cell !== 'object') return typeof cell === 'number' ? grouped(cell) : cell;
  const links = cellLinks(cell).map(
    ({ text, anchor, indent }) =>
      html`<a href="${addressOf(anchor)}"${!!indent && html` class="indent-${Math.min(indent, DEEPEST_INDENT)}"`}>${text}</a>`,
  );
  return separated(links, '; ');
}

function* tableOf({ label, columns, rows }: Table): Generator<Html> {
  const classOf = (at: number): Content => columns[at]!.isFigure && html` class="figure"`;
  const titles = columns.map(({ title }, at) => html`<th scope="col"${classOf(at)}>${title}</th>`);
  // A wide table scrolls sideways, so the keyboard must be able to reach it.
  yield html`<div class="table" role="group" aria-label="${label}" tabindex="0"><table><thead><tr>${titles}</tr></thead><tbody>`;
  for (const [first = '', ...rest] of rows) {
    const cells = rest.map(
      (cell, at) =>
        html` <td data-label="${columns[at + 1]!.title}"${classOf(at + 1)}>${contentOf(cell)}</td>`,
    );
    yield html`<tr><th scope="row">${contentOf(first)}</th>${cells}</tr>`;
  }
  yield html`</tbody></table></div>`;
}

const paragraphsOf = (texts: readonly string[]): Content =>
  texts.map((text) => html`<p dir="auto">${text}</p> `);

function quoteOf({ speaker, source, suggestedBy, paragraphs, citation, url }: Quote): Html {
  const at = url === null ? -1 : citation.lastIndexOf(url);
  const link = at >= 0 && outsideLink(url, url!);
  return html`<div class="quote"><p class="speaker"><b><bdi>${speaker}</bdi></b> (${source})${paragraphs.length === 0 && ', as a whole'} ${
    suggestedBy !== null && html`<span class="unconfirmed">Suggested by ${suggestedBy}, not confirmed</span>`
  }</p> ${paragraphs.length > 0 && html`<blockquote>${paragraphsOf(paragraphs)}</blockquote>`}<p class="cite">${
    link ? [citation.slice(0, at), link, citation.slice(at + url!.length)] : citation
  }</p></div>`;
}

function markupOf(block: Block): Iterable<Html> {
  switch (block.kind) {
    case 'heading': {
      const { level, text, anchor } = block;
      const tag = `h${Math.min(level + 1, DEEPEST_HEADING)}`;
      return [
        html`<${tag} data-level="${level}"${anchor ? html` id="${anchor}"` : html` class="position"`}>${text}</${tag}>`,
      ];
    }
    case 'paragraph': {
      const { role, text } = block;
      return [
        role === 'item' ? html`<li>${text}</li>` : html`<p${role && html` class="${role}"`}>${text}</p>`,
      ];
    }
    case 'table':
      return tableOf(block);
    case 'quote':
      return [quoteOf(block)];
    case 'response': {
      const [first, ...rest] = block.paragraphs;
      return first === undefined
        ? []
        : [html`<div class="response"><p><b>Response:</b> ${first}</p> ${paragraphsOf(rest)}</div>`];
    }
    case 'chart':
      return [topicChart(block.topics, (id) => addressOf(anchorOfTopic(id)))];
    default:
      return block satisfies never;
  }
}

const headOf = ({ subject }: Report): Html => html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${TITLE}: ${subject}</title><link rel="icon" href="data:,">`;

const frontOf = ({ subject, subtitles, contents }: Report): Html => html`
<header><h1>${TITLE}</h1>${[subject, ...subtitles].map((line) => html`<p>${line}</p>`)}</header>
<form role="search" hidden><label for="words">Search this report</label><input id="words" type="search"><output for="words"></output></form>
<nav aria-labelledby="contents"><h2 id="contents">Contents</h2><ul>${contents.map(
  ({ level, text, anchor }) =>
    html`<li class="level-${Math.min(level, DEEPEST_INDENT)}"><a href="${addressOf(anchor)}">${text}</a></li>`,
)}</ul></nav>`;

export async function* write(report: Report): AsyncGenerator<string> {
  yield `${headOf(report).markup}<style>${STYLE}</style></head><body>${frontOf(report).markup}<main>\n`;
  let isInList = false;
  for await (const block of report.blocks) {
    const isItem = block.kind === 'paragraph' && block.role === 'item';
    if (isItem !== isInList) yield isItem ? '<ul>' : '</ul>';
    isInList = isItem;
    for (const { markup } of markupOf(block)) yield `${markup}\n`;
  }
  yield `${isInList ? '</ul>' : ''}</main><script>${SCRIPT}</script></body></html>\n`;
}
