// The layout around every view, and the pieces that several views share.

import { basename } from 'node:path';
import type { PipelineError } from '../../../errors.ts';
import { grouped } from '../../../figures.ts';
import type { Collection } from '../../../workspace/paths/trees.ts';
import { type Content, type Html, html } from '../markup/html.ts';
import { inFormWords } from '../requests/form-words.ts';
import { changedLink, type Parameters } from '../requests/links.ts';
import { type Exchange, textIn, type View } from '../requests/page-request.ts';
import { KEY_LIST } from './key-list.ts';

export const searchBox = (query: string | undefined, label = 'Search'): Html =>
  html`<input type="search" name="q" value="${query}" aria-label="${label}" placeholder="${label}" aria-keyshortcuts="/" autocomplete="off">`;

export const hiddenFields = (parameters: Parameters): Content =>
  Object.entries(parameters).map(
    ([name, value]) => value && html`<input type="hidden" name="${name}" value="${value}">`,
  );

/** A search box with no choices beside it starts as the full form does. */
export const WITH_FORMS = hiddenFields({ forms: 1 });

export const keyHint = (key: string): Html => html`<kbd aria-hidden="true">${key}</kbd>`;

const commandBar = (commands: Content): Html => html`<footer class="bar">
  <p class="failure" id="failure" role="alert"></p>
  <noscript><p class="failure">Editing needs JavaScript.</p></noscript>
  <div class="row">
    <p id="status" role="status"></p>
    <button type="button" id="keys" aria-keyshortcuts="?">Keys${keyHint('?')}</button>
    <button type="button" id="undo" aria-keyshortcuts="u">Undo${keyHint('u')}</button>
    ${commands}
  </div>
  ${KEY_LIST}
</footer>`;

export const framed = (
  { workspace, url, person }: Exchange,
  { title, body, hasSearchBox, commands }: View,
): Html => html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · ${basename(workspace.root)}</title>
<link rel="icon" href="/assets/icon.svg">
<link rel="stylesheet" href="/assets/page.css">
<script src="/assets/page.js" defer></script>
${person && html`<script src="/assets/workbench.js" defer></script>`}
</head>
<body>
<a class="skip" href="#main">Skip to the content</a>
<header>
  <nav aria-label="Main"><strong>pipeline</strong> <a href="/">Dockets</a> <a href="/search">Search</a> <a href="/topics">Topics</a> <a href="/review">Review</a></nav>
  ${person && html`<span class="person quiet">Editing as ${person}</span>`}
  ${!hasSearchBox && html`<form action="/search" role="search" autocomplete="off">${searchBox(textIn(url, 'q'))}${WITH_FORMS}</form>`}
</header>
<main id="main">${body}</main>
${person && commandBar(commands)}
</body>
</html>
`;

export function problem({ message }: Pick<PipelineError, 'message'>): Html {
  const [cause, ...remedy] = inFormWords(message).split('\n');
  return html`<p class="notice" role="alert"><strong>${cause}</strong> ${remedy.join(' ')}</p>`;
}

export const badge = (text: string, tone: 'plain' | 'good' | 'warn' = 'plain'): Html =>
  html`<span class="badge ${tone}">${text}</span>`;

export const collectionBadge = (collection: Collection): Html =>
  badge(collection === 'rules' ? 'notice' : collection);

/** Lists terms with their values, and leaves out the terms that have no value. */
export const facts = (entries: readonly (readonly [term: string, value: Content])[]): Html =>
  html`<dl class="facts">${entries.map(([term, value]) => value && html`<div><dt>${term}</dt><dd>${value}</dd></div>`)}</dl>`;

/** `last` is unknown for a list that is read only as far as it is shown. */
export function pager(
  url: URL,
  page: number,
  { last, hasMore }: { last?: number; hasMore?: boolean },
): Content {
  const hasNext = hasMore ?? page < (last ?? 0);
  const previous = Math.min(page - 1, last ?? Infinity);
  const link = (to: number): string => changedLink(url, { page: to > 1 ? to : null });
  if (page === 1 && !hasNext) return null;
  return html`<nav class="pager" aria-label="Pages">
    ${page > 1 && html`<a rel="prev" href="${link(previous)}">← Previous</a>`}
    <span>Page ${grouped(page)}${last !== undefined && ` of ${grouped(Math.max(last, 1))}`}</span>
    ${hasNext && html`<a rel="next" href="${link(page + 1)}">Next →</a>`}
  </nav>`;
}
