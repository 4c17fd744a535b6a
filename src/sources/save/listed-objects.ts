// The part of the ledger that holds the listing of the mirror. Its pages are kept from one pull to the next, and
// are unpacked into a row for each object only in a pull that needs them.

import { isUnheld, type LedgerDatabase } from './ledger-database.ts';

export interface ListedObject {
  readonly folder: 'comments' | 'comments_attachments' | 'docket' | 'documents';
  readonly name: string;
  readonly size: number;
  /** Changes whenever the bytes may have changed. It never contains a slash. */
  readonly version: string;
}

/** An object, with the id of the comment that it belongs to. */
export type OwnedObject = readonly [id: string, object: ListedObject];

export const seenToken = ({ name, version }: ListedObject): string => `${name} ${version}`;

export class ListedObjects {
  readonly #database: LedgerDatabase;
  /** The dockets whose saved pages are this pull's listing, and have not been unpacked. */
  readonly #packed = new Set<string>();

  constructor(database: LedgerDatabase) {
    this.#database = database;
  }

  add(docket: string, id: string, { name, folder, size, version }: ListedObject): void {
    this.#database
      .sql('REPLACE INTO objects VALUES (?, ?, ?, ?, ?, ?)')
      .run(docket, id, name, folder, size, version);
  }

  /** Returns the digest of each saved page, by the page's name. */
  pageDigests(docket: string): Map<string, string> {
    const query = this.#database.sql('SELECT name, digest FROM pages WHERE docket = ? ORDER BY name');
    return new Map(query.raw().all(docket) as [string, string][]);
  }

  savePage(docket: string, name: string, digest: string, objects: readonly OwnedObject[]): void {
    const rows = objects.map(([id, object]) => [id, object.name, object.folder, object.size, object.version]);
    this.#database
      .sql('REPLACE INTO pages VALUES (?, ?, ?, ?)')
      .run(docket, name, digest, JSON.stringify(rows));
  }

  deletePage(docket: string, name: string): void {
    this.#database.sql('DELETE FROM pages WHERE docket = ? AND name = ?').run(docket, name);
  }

  /** Says that the saved pages are what the mirror lists now. */
  usePages(docket: string): void {
    this.#packed.add(docket);
  }

  #unpack(docket: string): void {
    if (!this.#packed.delete(docket)) return;
    this.#database
      .sql(`REPLACE INTO objects SELECT docket, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4
      FROM pages, json_each(pages.objects) WHERE docket = ?`)
      .run(docket);
  }

  drop(docket: string): void {
    this.#packed.delete(docket);
    this.#database.sql('DELETE FROM objects WHERE docket = ?').run(docket);
  }

  of(docket: string, id: string): ListedObject[] {
    this.#unpack(docket);
    const query = this.#database.sql(
      'SELECT folder, name, size, version FROM objects WHERE docket = ? AND id = ?',
    );
    return query.all(docket, id) as ListedObject[];
  }

  /** Yields the ids whose listed objects differ from those last seen. With `all`, yields every listed id. */
  changedIds(docket: string, { all }: { readonly all: boolean }): AsyncGenerator<string> {
    this.#unpack(docket);
    return this.#database.pages(
      docket,
      `SELECT id, ${Number(all)} OR group_concat(name || ' ' || version, '/') IS NOT
         (SELECT seen FROM comments WHERE docket = objects.docket AND id = objects.id) AS chosen
       FROM objects WHERE docket = ? AND id > ? GROUP BY id`,
    );
  }

  /** Yields the comments that the mirror lists, and that are not known to be held. */
  unheldIds(docket: string): Iterable<string> {
    this.#unpack(docket);
    const query = `SELECT DISTINCT id FROM objects WHERE docket = ? AND folder = 'comments' AND ${isUnheld('objects')}`;
    return this.#database.column(query, docket);
  }
}
