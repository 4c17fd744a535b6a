// Lists every row of a query, although the API serves only so many pages of each query.
//
// Numbered pages skip a row when an earlier row is edited during the listing. So this asks for page 1 each time,
// moving a cursor on the modified time. It turns pages only inside a tie: rows that share one modified time.

import { SourceFault } from '../../services/http/fault.ts';
import { spanAround, type WallSpan } from '../contract/eastern.ts';
import { lineIn } from '../contract/json-fields.ts';
import { type ApiClient, BadQuery, type Collection, type Page, type Query } from './client.ts';
import type { Item } from './responses.ts';

/** The documented limit on page numbers. Some routes allow 40. */
const MOST_PAGES = 20;
const MOST_PASSES_OVER_A_TIE = 3;
const FROM = 'filter[lastModifiedDate][ge]';
const TO = 'filter[lastModifiedDate][le]';

export const NEWEST_FIRST: Query = { sort: '-lastModifiedDate' };

export interface Listing {
  readonly api: ApiClient;
  readonly collection: Collection;
  readonly filter: Query;
  /** May be called more than once for the same row. */
  readonly onRow: (row: Item) => void;
  /** Returns filters that split a tie which has more rows than the pages can reach. */
  readonly splits?: () => Promise<readonly Query[]>;
}

export const endedEarly = (): SourceFault => new SourceFault("The API's list ended before its newest row.");

/** Two comments can share an id, but never an object id. */
export const objectIdOf = (row: Item): string => lineIn(row.attributes.objectId) ?? '';

async function listPage({ api, collection, onRow }: Listing, query: Query): Promise<Page> {
  const page = await api.list(collection, query);
  page.rows.forEach(onRow);
  return page;
}

/** Returns the most recently changed rows, and the total. One request is enough to show that nothing is new. */
export async function listNewest(listing: Listing, fetched?: Page): Promise<Page> {
  fetched?.rows.forEach(listing.onRow);
  const page = fetched ?? (await listPage(listing, { ...listing.filter, ...NEWEST_FIRST }));
  if (page.total > 0 && page.rows.length === 0) throw endedEarly();
  return page;
}

/**
 * Pages from both ends.
 * Returns the total that each page reported. The totals differ if a row changed meanwhile.
 */
async function pageThrough(listing: Listing, query: Query, found: Set<string>): Promise<number[]> {
  const totals: number[] = [];
  const here = new Set<string>();
  for (const sort of ['documentId', '-documentId']) {
    for (let number = 1; number <= MOST_PAGES; number++) {
      const page = await listPage(listing, { ...query, sort, 'page[number]': String(number) }).catch(
        (error: unknown) => {
          if (error instanceof BadQuery && number > 1) return undefined;
          throw error;
        },
      );
      if (!page) break;
      totals.push(page.total);
      for (const row of page.rows) for (const set of [here, found]) set.add(`${row.id} ${objectIdOf(row)}`);
      if (here.size >= page.total) return totals;
      if (page.rows.length === 0) break;
    }
  }
  return totals;
}

/** Returns how many rows of the span could not be reached. */
async function listTie(listing: Listing, { from, to }: WallSpan): Promise<number> {
  const span = { [FROM]: from, [TO]: to };
  for (let pass = 1; ; pass++) {
    const found = new Set<string>();
    const totals = await pageThrough(listing, { ...listing.filter, ...span }, found);
    const total = totals.at(-1) ?? 0;
    const isUnsteady = total === 0 || totals.some((other) => other !== total);
    if (isUnsteady && pass < MOST_PASSES_OVER_A_TIE) continue;
    for (const split of found.size < total ? ((await listing.splits?.()) ?? []) : []) {
      if (found.size < total) await pageThrough(listing, { ...split, ...span }, found);
    }
    return Math.max(total - found.size, 0);
  }
}

/** Lists the rows that changed at or after `sinceMs`, or all rows. Returns how many could not be reached. */
export async function listSince(listing: Listing, sinceMs?: number): Promise<number> {
  let cursor = sinceMs === undefined ? '' : spanAround(sinceMs).from;
  let unreached = 0;
  for (;;) {
    const query = {
      ...listing.filter,
      ...(cursor && { [FROM]: cursor }),
      sort: 'lastModifiedDate,documentId',
    };
    const { rows, total } = await listPage(listing, query);
    if (rows.length >= total) return unreached;
    const last = rows.at(-1)?.modified;
    const span = last === undefined ? undefined : spanAround(Date.parse(last));
    if (!span || span.next <= cursor) {
      throw new SourceFault("The API's list is not in the order that was asked for.");
    }
    if (span.from > cursor) cursor = span.from;
    else {
      unreached += await listTie(listing, span);
      cursor = span.next;
    }
  }
}
