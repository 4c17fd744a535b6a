// Keeps a result small enough for an assistant to take in. Whatever is left out, the result says so.

import type { Workspace } from '../../../actions/workspace.ts';
import { grouped } from '../../../figures.ts';

/** A page's items take about 8,000 tokens. Assistants commonly refuse a result of 25,000. */
const PAGE_CHARACTERS = 32_000;
/** The most for one item, or for all that a result holds beside its items. */
const ITEM_CHARACTERS = 12_000;

function clipped(value: unknown, longest: number): unknown {
  if (typeof value === 'string') {
    if (value.length <= longest) return value;
    const kept = value.slice(0, longest).replace(/\p{Cs}$/u, '');
    return `${kept} [cut: ${grouped(value.length - kept.length)} more characters]`;
  }
  if (Array.isArray(value)) {
    const kept = value.slice(0, Math.ceil(longest / 40)).map((item) => clipped(item, longest));
    return kept.length < value.length
      ? [...kept, `[cut: ${grouped(value.length - kept.length)} more]`]
      : kept;
  }
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, clipped(inner, longest)]));
}

/** Cuts the longest texts and lists in a value until it fits. */
export function bounded(value: object): object {
  let fitted = value;
  for (let longest = 8000; longest > 100 && JSON.stringify(fitted).length > ITEM_CHARACTERS; longest >>= 1)
    fitted = clipped(value, longest) as object;
  return fitted;
}

export interface Page {
  readonly total: number;
  readonly offset: number;
  /** Null on the last page. */
  readonly nextOffset: number | null;
}

/** `items` start at `offset`. Those that do not fit are left for the next page. */
export function paged<Name extends string>(
  name: Name,
  items: readonly object[],
  { offset, total }: Omit<Page, 'nextOffset'>,
): Page & Record<Name, object[]> {
  const taken: object[] = [];
  let room = PAGE_CHARACTERS;
  for (const item of items.map(bounded)) {
    room -= JSON.stringify(item).length;
    if (room < 0 && taken.length > 0) break;
    taken.push(item);
  }
  const next = offset + taken.length;
  const page = { total, offset, nextOffset: next < total && taken.length > 0 ? next : null };
  return { ...page, ...({ [name]: taken } as Record<Name, object[]>) };
}

/** Takes one page of a whole list. */
export const pageOf = <Name extends string>(
  name: Name,
  all: readonly object[],
  { offset, limit }: { readonly offset: number; readonly limit: number },
): Page & Record<Name, object[]> =>
  paged(name, all.slice(offset, offset + limit), { offset, total: all.length });

export interface Gaps {
  /** Comments and files in these dockets that were not fetched, or not fully read. */
  readonly unread: number;
  /** Comments that are held, but that no build has read. */
  readonly unbuilt: number;
  /** Dockets that are not proven to hold every posted comment. */
  readonly unprovenDockets: number;
  readonly note?: string;
}

/** Returns what an answer about these dockets cannot have seen. With none named, it covers all. */
export async function gapsIn(workspace: Workspace, named: readonly string[] | undefined): Promise<Gaps> {
  const { dockets, failures = [] } = await workspace.quickStatus({
    dockets: named?.length ? named : undefined,
  });
  const gaps = {
    unread: dockets.reduce((sum, { gaps }) => sum + gaps, 0),
    unbuilt: dockets.reduce((sum, { unbuilt }) => sum + unbuilt, 0),
    unprovenDockets: dockets.filter(({ proven }) => !proven).length + failures.length,
  };
  const note =
    'The record may hold more than this shows, so say so when you report a count or an absence. `status` lists the gaps.';
  return Object.values(gaps).some(Boolean) ? { ...gaps, note } : gaps;
}
