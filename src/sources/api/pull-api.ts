// Pulls from the API what the other sources lack, and checks that the count agrees with the API's own.

import { SourceFault } from '../../services/http/fault.ts';
import { lineIn } from '../contract/json-fields.ts';
import { NOTES } from '../save/ledger.ts';
import type { DocketPull } from '../update/docket-pull.ts';
import { type ApiClient, BadQuery, type Page, type Query } from './client.ts';
import { DetailFetcher } from './details.ts';
import type { FirstPages } from './first-pages.ts';
import { endedEarly, listNewest, objectIdOf, type Listing, listSince } from './listing.ts';
import { documentOf, instantIn, type Item, readDetail } from './responses.ts';
import { API } from './settings.ts';

/** A row may enter the API's search index some time after it changed. */
const OVERLAP_MS = 3_600_000;
/** A docket that is still changing after this many rounds is left for the next pull. */
const MOST_ROUNDS = 4;
const UNDATED = '0000';

/** What the first page of newest rows shows, over all of a docket's listings. */
interface Overview {
  readonly total: number;
  /** When the latest change was made. Blank if there are no rows. */
  readonly newest: string;
  readonly newestIn: ReadonlyMap<Listing, string>;
  /** The listings that may have more changes than their first page showed. */
  readonly behind: readonly Listing[];
}

export class ApiPull {
  readonly #api: ApiClient;
  readonly #docket: DocketPull;
  /** The API's count of comments in the last pull. */
  readonly #earlierTotal: number | null;
  readonly #details: DetailFetcher;
  /** The pages that were asked for ahead, and have not been used. */
  readonly #firstPages: FirstPages;
  #docketItem: Promise<Item | undefined> | undefined;
  #documentsFault: SourceFault | undefined;
  #newRows = 0;
  /** How many rows the last listing could not reach. */
  #unreached = 0;

  constructor(api: ApiClient, docket: DocketPull, firstPages: FirstPages = {}) {
    this.#firstPages = { ...firstPages };
    this.#api = api;
    this.#docket = docket;
    this.#details = new DetailFetcher(api, docket);
    this.#earlierTotal = docket.state.posted;
  }

  async run(): Promise<void> {
    const docket = this.#docket;
    if (docket.only) {
      if (docket.details.record.title === null) await this.#fetchDocket();
      return this.#details.fetchNamed(docket.only);
    }
    try {
      await this.#pullDocket();
    } finally {
      const { ledger } = docket.context;
      for (const id of docket.proof?.proven ? [] : ledger.rows.unheldIds(docket.id)) docket.noteListed(id);
    }
  }

  async #pullDocket(): Promise<void> {
    const docket = this.#docket;
    const isFirst = this.#earlierTotal === null || docket.context.request.force;
    const item = isFirst ? await this.#fetchDocket() : undefined;
    if (item) docket.beginListing();
    await this.#listDocuments().catch((error: unknown) => {
      this.#documentsFault = this.#recordUnlessOutage(error);
    });
    if (!this.#documentsFault) docket.beginListing();
    const { listings, overview } = await this.#chooseListings();
    // A filter on a docket that does not exist returns an empty list, which proves nothing.
    if (isFirst && !item && overview.total === 0) return docket.endListing();
    docket.known = docket.contacted = true;
    docket.proof = { proven: false };
    await this.#catchUp(listings, overview);
  }

  /** A failure to fetch the docket's own record or its documents must not stop its comments from being pulled. */
  #recordUnlessOutage(error: unknown): SourceFault {
    if (!(error instanceof SourceFault) || error.wholeSource) throw error;
    this.#docket.fail(error);
    return error;
  }

  #fetchDocket(): Promise<Item | undefined> {
    this.#docketItem ??= this.#api.detail('dockets', this.#docket.id).then(
      (detail) => {
        const item = detail.kind === 'found' ? readDetail(detail.response) : undefined;
        if (item) this.#docket.details.takeTitle(lineIn(item.attributes.title), { replace: true });
        return item;
      },
      (error: unknown) => void this.#recordUnlessOutage(error),
    );
    return this.#docketItem;
  }

  #listNewest(listing: Listing): Promise<Page> {
    const fetched = this.#firstPages[listing.collection];
    delete this.#firstPages[listing.collection];
    return listNewest(listing, fetched);
  }

  /** This runs in every pull, so that an extended or new comment period is noticed. */
  async #listDocuments(): Promise<void> {
    const docket = this.#docket;
    let changes = 0;
    const listing: Listing = {
      api: this.#api,
      collection: 'documents',
      filter: { 'filter[docketId]': docket.id },
      onRow: (row) => (changes += Number(docket.details.takeDocument(documentOf(row), row.modified))),
    };
    const first = await this.#listNewest(listing);
    // A docket rarely has no documents, and a wrong answer here would hide a new comment period.
    const { rows, total } = first.total > 0 ? first : await listNewest(listing);
    if (total > rows.length && (changes > 0 || docket.details.record.documents.length < total))
      await listSince(listing);
  }

  /** A comment can be on any document, whether or not that has a comment period, or on the docket itself. */
  async #parentFilters(): Promise<Query[]> {
    const item = await this.#fetchDocket();
    const objectIds = [
      ...this.#docket.details.record.documents.map(({ objectId }) => objectId),
      item && objectIdOf(item),
    ];
    return [...new Set(objectIds)].flatMap((objectId) =>
      objectId ? [{ 'filter[commentOnId]': objectId }] : [],
    );
  }

  /** The filter by docket works but is not documented. If the API refuses it, comments are listed by parent. */
  async #chooseListings(): Promise<{ listings: Listing[]; overview: Overview }> {
    const base = {
      api: this.#api,
      collection: 'comments',
      onRow: (row: Item) => this.#noteRow(row),
    } as const;
    try {
      const filter = { 'filter[docketId]': this.#docket.id };
      const listings = [{ ...base, filter, splits: () => this.#parentFilters() }];
      return { listings, overview: await this.#fetchOverview(listings) };
    } catch (error) {
      if (!(error instanceof BadQuery)) throw error;
      // If some documents are unknown, the sum of the others' comments would be mistaken for the whole docket.
      if (this.#documentsFault) throw this.#documentsFault;
      const listings = (await this.#parentFilters()).map((filter) => ({ ...base, filter }));
      return { listings, overview: await this.#fetchOverview(listings) };
    }
  }

  #noteRow(row: Item): void {
    const { ledger } = this.#docket.context;
    const { postedDate, withdrawn, title } = row.attributes;
    const listed = {
      id: row.id,
      objectId: objectIdOf(row),
      modified: row.modified ?? UNDATED,
      posted: instantIn(postedDate) ?? null,
      withdrawnTitle: withdrawn === true ? (lineIn(title) ?? '') : null,
    };
    if (ledger.rows.add(this.#docket.id, listed)) this.#newRows += 1;
  }

  /** One wrong answer must not make a docket look empty, so an empty list is asked for again. */
  async #fetchOverview(listings: readonly Listing[]): Promise<Overview> {
    const overview = await this.#listFirstPages(listings);
    return overview.total > 0 ? overview : this.#listFirstPages(listings);
  }

  async #listFirstPages(listings: readonly Listing[]): Promise<Overview> {
    // A mistyped year must not carry the watermark past everything that is still to come.
    const latestMs = Date.now() + OVERLAP_MS;
    const behind: Listing[] = [];
    const newestIn = new Map<Listing, string>();
    let total = 0;
    for (const listing of listings) {
      const newRowsBefore = this.#newRows;
      const page = await this.#listNewest(listing);
      const newest =
        page.rows
          .flatMap(({ modified }) => (modified && Date.parse(modified) < latestMs ? modified : []))
          .toSorted()
          .at(-1) ?? '';
      const hasChanges = this.#newRows > newRowsBefore || newest > this.#listedUntil;
      if (hasChanges && page.total > page.rows.length) behind.push(listing);
      newestIn.set(listing, newest);
      total += page.total;
    }
    return { total, newest: [...newestIn.values()].toSorted().at(-1) ?? '', newestIn, behind };
  }

  /** The ledger dates its own rows, since it may be older or newer than `docket.json`. Blank before the first listing. */
  get #listedUntil(): string {
    return this.#docket.context.ledger.note(this.#docket.id, NOTES.listedUntil) ?? '';
  }

  /** Brings the ledger's rows up to the time of the overview. Returns how many rows the ledger then has. */
  async #listChanges(listings: readonly Listing[], overview: Overview): Promise<number> {
    const docket = this.#docket;
    const { ledger } = docket.context;
    const sinceMs = this.#listedUntil ? Date.parse(this.#listedUntil) - OVERLAP_MS : undefined;
    docket.state = { ...docket.state, posted: overview.total };
    docket.beginListing();
    this.#unreached = 0;
    for (const listing of listings) {
      let reached = '';
      const onRow = (row: Item): void => {
        if (row.modified && row.modified > reached) reached = row.modified;
        listing.onRow(row);
      };
      this.#unreached += await listSince({ ...listing, onRow }, sinceMs);
      if (reached < overview.newestIn.get(listing)!) throw endedEarly();
    }
    if (overview.newest && this.#unreached === 0)
      ledger.setNote(docket.id, NOTES.listedUntil, overview.newest);
    const rows = ledger.rows.count(docket.id);
    if (rows >= overview.total) docket.endListing();
    return rows;
  }

  async #catchUp(listings: readonly Listing[], first: Overview): Promise<void> {
    const docket = this.#docket;
    const { ledger, budget, request } = docket.context;
    let overview = first;
    let mustListAll = request.force;
    let hasListedAll = false;
    for (let round = 1; round <= MOST_ROUNDS; round++) {
      const requestsBefore = docket.context.requests.api;
      if (mustListAll) {
        ledger.rows.clear(docket.id);
        ledger.setNote(docket.id, NOTES.listedUntil, '');
      }
      const isFromStart = this.#listedUntil === '';
      const rows = await this.#listChanges(mustListAll ? listings : overview.behind, overview);
      hasListedAll ||= mustListAll || (isFromStart && overview.total > 0 && rows <= overview.total);
      const unanswered = await this.#details.fetchListed();
      if (request.force && round === 1) await this.#details.fetchHeldAgain();
      if (budget.cutShort) return;

      const newRowsBefore = this.#newRows;
      if (docket.context.requests.api > requestsBefore) overview = await this.#fetchOverview(listings);
      const isQuiet =
        this.#newRows === newRowsBefore && (overview.behind.length === 0 || this.#unreached > 0);
      // Only a listing from the start finds a row that was indexed late, or shows that a row is gone.
      mustListAll = isQuiet && rows !== overview.total && !hasListedAll;
      if (isQuiet && !mustListAll) return this.#conclude(overview, rows, unanswered);
    }
    docket.beginListing();
    docket.context.notice(`${docket.id} is still changing. The next build fetches the rest.`);
  }

  /** The API sometimes answers with too few rows, so a count that looks too low is believed only if two pulls get it. */
  #isBelievable(total: number, known: number): boolean {
    if (total === 0 && known > 0) return false;
    return total === this.#earlierTotal || total >= Math.max(1, known, this.#earlierTotal ?? 0);
  }

  #conclude({ total, newest }: Overview, rows: number, unanswered: number): void {
    const docket = this.#docket;
    const { ledger } = docket.context;
    docket.state = { ...docket.state, posted: total };
    const reached = Math.min(rows, total - this.#unreached);
    if (reached < total) {
      const problem = `The API counts ${total} comments, but its lists reach only ${reached}.`;
      const remedy = 'Build again later, or load a bulk download of the docket.';
      docket.beginListing({ status: 'incomplete', reason: `${problem} ${remedy}` });
      throw new SourceFault(problem, remedy);
    }
    docket.endListing();
    docket.settleUnfetched();
    const held = ledger.countHeld(docket.id);
    if (!this.#isBelievable(total, held.count + docket.unfetched.size)) return;

    const isUnlisted = (id: string): boolean => ledger.rows.of(docket.id, id).length === 0;
    docket.gaps.closeAll(({ id, topic }) => topic === API && isUnlisted(id));
    for (const id of docket.unfetched) if (isUnlisted(id)) docket.unfetched.delete(id);
    if (this.#details.hasFailures || !docket.isAudited) return;
    const proven = unanswered === 0 && rows === total && held.count >= total;
    // Each posted comment is now current or has a gap under the API's name, so other sources' gaps are out of
    // date.
    docket.gaps.closeAll(({ topic, file }) => {
      const rank = docket.context.rankOf(topic);
      return (rank === 'archive' && !file) || (rank === 'export' && proven);
    });
    docket.proof = { proven, provenChecksum: held.checksum, watermark: newest };
  }
}
