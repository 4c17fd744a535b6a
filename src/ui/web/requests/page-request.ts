// One request as a view sees it, and what a view returns.

import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Workspace } from '../../../actions/workspace.ts';
import { PipelineError, usageError } from '../../../errors.ts';
import type { Content, Html } from '../markup/html.ts';

/** An HTTP request and its response, with the workspace that answers it. */
export interface Exchange {
  readonly workspace: Workspace;
  /** Who edits, as `serve --as` names them. Undefined on a read-only page. */
  readonly person: string | undefined;
  readonly url: URL;
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
}

export interface PageRequest extends Exchange {
  /** The ids of the tracked dockets, sorted. They are listed once for each request. */
  readonly dockets: readonly string[];
}

export interface View {
  readonly title: string;
  readonly body: Html;
  /** The HTTP status. The default is 200. */
  readonly status?: number;
  /** The view has a search box of its own, in place of the one in the header. */
  readonly hasSearchBox?: boolean;
  /** The view's own buttons in the bar that `serve --as` adds. */
  readonly commands?: Content;
}

export interface Redirect {
  readonly redirect: string;
}

export const notFound = (cause: string, remedy = 'Check the address, or search for it.'): PipelineError =>
  new PipelineError('not-found', cause, remedy);

export const hasCode = (error: unknown, code: string): boolean =>
  error instanceof PipelineError && error.code === code;

/** A `catch` handler that returns `fallback` before the first build, so that the rest of the view is still shown. */
export const unlessUnbuilt =
  <T>(fallback: T) =>
  (error: unknown): T => {
    if (hasCode(error, 'not-built')) return fallback;
    throw error;
  };

export function httpStatusOf({ code }: PipelineError): number {
  if (code === 'not-found' || code === 'unbuilt-comment' || code.startsWith('unknown-')) return 404;
  if (['usage', 'no-embedder', 'quote-not-found'].includes(code)) return 400;
  if (code === 'comment-changed') return 409;
  return code === 'internal' ? 500 : 503;
}

/** A form sends its blank fields too, so a blank value counts as absent. */
export const textIn = (url: URL, name: string): string | undefined =>
  url.searchParams.get(name)?.trim() || undefined;

/** Reads a whole number that counts from 1. */
export function numberIn(url: URL, name: string): number | undefined {
  const text = textIn(url, name);
  if (text === undefined) return undefined;
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw usageError(`"${name}" cannot be ${JSON.stringify(text)}.`, 'Give a whole number, from 1.');
}

export interface ListPage {
  /** Counts from 1. */
  readonly page: number;
  readonly last: number;
  readonly offset: number;
}

/** Returns the page of a list that the address asks for. An old link to a page past the end leads to the last page. */
export function pageIn(url: URL, items: number, perPage: number): ListPage {
  const last = Math.max(1, Math.ceil(items / perPage));
  const page = Math.min(numberIn(url, 'page') ?? 1, last);
  return { page, last, offset: (page - 1) * perPage };
}

/** Like `pageIn`, for a list whose length is known only once a page of it has been loaded. */
export async function loadPage<List>(
  url: URL,
  limit: number,
  load: (range: { offset: number; limit: number }) => Promise<List>,
  lengthOf: (list: List) => number,
): Promise<ListPage & { list: List }> {
  const requested = pageIn(url, Infinity, limit).offset;
  const list = await load({ offset: requested, limit });
  const found = pageIn(url, lengthOf(list), limit);
  return { ...found, list: found.offset === requested ? list : await load({ offset: found.offset, limit }) };
}
