// Opens the stores that one search reads, and closes them again.

import { type CodingReader, openCoding } from '../../../stores/bib/coding.ts';
import { BibFilterReader } from '../../../stores/bib/filter-reader.ts';
import { GroupReader } from '../../../stores/groups/read-groups.ts';
import { type IndexPlace, openIndexReader } from '../../../stores/index/open.ts';
import type { FilterOptions } from '../filters/filter-list.ts';
import type { Readers } from '../filters/filter.ts';
import { Scope } from '../filters/scope.ts';

export interface Searching extends Readers {
  readonly scope: Scope;
  readonly close: () => Promise<void>;
}

export async function startSearching(place: IndexPlace, filters: FilterOptions): Promise<Searching> {
  const index = await openIndexReader(place);
  const { layout, environment } = place;
  const bib = new BibFilterReader(layout);
  let coding: CodingReader | undefined;
  let groups: GroupReader | undefined;
  async function close(): Promise<void> {
    bib.close();
    coding?.close();
    groups?.close();
    await index.close();
  }
  try {
    coding = openCoding(layout);
    groups = new GroupReader(layout);
    const readers = { layout, environment, index, bib, coding, groups };
    return { ...readers, scope: await Scope.of(readers, filters), close };
  } catch (error) {
    await close();
    throw error;
  }
}

export async function whileSearching<T>(
  place: IndexPlace,
  filters: FilterOptions,
  work: (searching: Searching) => Promise<T>,
): Promise<T> {
  const searching = await startSearching(place, filters);
  try {
    return await work(searching);
  } finally {
    await searching.close();
  }
}
