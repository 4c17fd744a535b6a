// Asks ahead for the two pages that an idle pull needs of a docket, so that many dockets can be asked at once.

import { SourceFault } from '../../services/http/fault.ts';
import { NOTES } from '../save/ledger.ts';
import type { DocketPull } from '../update/docket-pull.ts';
import type { ApiClient, Collection, Page } from './client.ts';
import { NEWEST_FIRST, objectIdOf } from './listing.ts';

/** The newest rows of a docket's lists. */
export type FirstPages = Partial<Record<Collection, Page>>;

/** A page that cannot be had is left out. The pull asks for it again, and deals with the fault. */
export async function fetchFirstPages(api: ApiClient, docket: string): Promise<FirstPages> {
  const pages: FirstPages = {};
  try {
    for (const collection of ['documents', 'comments'] as const) {
      pages[collection] = await api.list(collection, { 'filter[docketId]': docket, ...NEWEST_FIRST });
    }
  } catch (error) {
    if (!(error instanceof SourceFault)) throw error;
  }
  return pages;
}

/** Whether the total is the last pull's, and the newest rows are those that the ledger has. */
export function showsNoChange(
  { id, state, context: { ledger } }: DocketPull,
  { comments }: FirstPages,
): boolean {
  if (!comments?.rows.length || comments.total !== state.posted) return false;
  const listedUntil = ledger.note(id, NOTES.listedUntil) ?? '';
  return comments.rows.every(
    (row) =>
      row.modified !== undefined &&
      row.modified <= listedUntil &&
      ledger.rows
        .of(id, row.id)
        .some(({ objectId, modified }) => objectId === objectIdOf(row) && modified === row.modified),
  );
}
