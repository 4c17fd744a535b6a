// Fetches the detail of each comment that the API has listed, unless it is held as it now stands.

import { SourceFault } from '../../services/http/fault.ts';
import { isSafeId, quoted } from '../../workspace/paths/ids.ts';
import { withdrawnFolderOf } from '../contract/withdrawn-folder.ts';
import { isDue, nextRetry } from '../save/gap-list.ts';
import { CommentUpdate } from '../update/comment-update.ts';
import type { DocketPull } from '../update/docket-pull.ts';
import type { ApiClient } from './client.ts';
import { readComment } from './responses.ts';
import { API } from './settings.ts';
import { holdsEarlier, holdsLater, holdWithdrawals, type Pair, pairIn } from './shared-id.ts';

const CONCURRENCY = 4;

const LASTING_REASONS = {
  'shared-id':
    'The API answers HTTP 500 for this comment, because two comments share its id. A bulk download has both.',
  'earlier-comment':
    'Two comments share this id, and the API answers with the one that is withdrawn. A bulk download has both.',
  'not-found': 'The API lists this comment, but has no record of it.',
};

export class DetailFetcher {
  readonly #api: ApiClient;
  readonly #docket: DocketPull;
  readonly #failed = new Set<string>();
  /** In a forced pull, the comments whose detail it has asked for. */
  readonly #forced = new Set<string>();

  constructor(api: ApiClient, docket: DocketPull) {
    this.#api = api;
    this.#docket = docket;
  }

  get hasFailures(): boolean {
    return this.#failed.size > 0;
  }

  /** For comments that the user named, which need no listing. */
  fetchNamed(ids: Iterable<string>): Promise<void> {
    return this.#docket.eachComment(ids, { concurrency: CONCURRENCY }, (id) =>
      this.#fetchDetail(new CommentUpdate(this.#docket, id)),
    );
  }

  /** Returns how many listed ids are still not held as they now stand. */
  async fetchListed(): Promise<number> {
    const docket = this.#docket;
    const { ledger } = docket.context;
    const concurrency = this.#concurrency;
    // A late row or a deleted folder would not show in the ledger's one mark for both comments of a pair.
    for (const id of ledger.rows.idsSharedWithWithdrawn(docket.id))
      ledger.rows.markAnswered(docket.id, id, '');
    const total = ledger.countUnanswered(docket.id);
    if (total === 0) return 0;
    await docket.eachComment(ledger.rows.unansweredIds(docket.id), { concurrency, total }, (id) =>
      this.#updateListed(id),
    );
    return ledger.countUnanswered(docket.id);
  }

  async #updateListed(id: string): Promise<void> {
    const docket = this.#docket;
    const { ledger, request } = docket.context;
    if (!isSafeId(id)) {
      const reason = `The API lists a comment whose id cannot name a folder: ${quoted(id)}.`;
      return docket.gaps.set(id, API, null, { status: 'missing', reason });
    }
    const rows = ledger.rows.of(docket.id, id);
    const modified = rows
      .map((row) => row.modified)
      .toSorted()
      .at(-1)!;
    const pair = isSafeId(withdrawnFolderOf(id)) ? pairIn(rows) : undefined;
    if (pair && !(await holdWithdrawals(docket, pair))) return;

    const update = new CommentUpdate(docket, id);
    const { modified: held = '', listed: heldListed = '', lacks } = update.held?.provenance ?? {};
    const isCurrent = pair
      ? holdsLater(pair, update.held)
      : rows.length === 1 && !lacks && (held >= modified || heldListed >= modified);
    if (isCurrent) {
      docket.gaps.set(id, API, null, undefined);
      if (!update.entry?.stamps && !(await update.apply([]))) return;
      return ledger.rows.markAnswered(docket.id, id, modified);
    }
    const isWaiting = !request.force && !isDue(docket.gaps.find(id, API)?.retry);
    if (!isWaiting && !this.#failed.has(id)) await this.#fetchDetail(update, modified, pair);
  }

  /** This runs last, so that a limit is spent on new comments first. Other sources refetch their own records. */
  async fetchHeldAgain(): Promise<void> {
    const docket = this.#docket;
    await docket.eachComment(docket.suppliedIds.ids(), { concurrency: this.#concurrency }, async (id) => {
      const [listed, ...others] = docket.context.ledger.rows.of(docket.id, id);
      if (!listed || others.length > 0 || this.#forced.has(id)) return;
      const update = new CommentUpdate(docket, id);
      if (update.held?.provenance.source === API) await this.#fetchDetail(update, listed.modified);
    });
  }

  /** Under a limit, comments are fetched one at a time, so that a failed comment's place can go to the next. */
  get #concurrency(): number {
    return this.#docket.context.request.limit === Infinity ? CONCURRENCY : 1;
  }

  async #fetchDetail(update: CommentUpdate, listed?: string, pair?: Pair): Promise<void> {
    const { id, held } = update;
    const { gaps, context } = this.#docket;
    const isHeld = held !== undefined && !(pair && holdsEarlier(pair, held));
    const recordGap = (problem: string, lasting: boolean): void => {
      const retry = nextRetry(gaps.find(id, API)?.retry, { lasting });
      const reason = `${problem} Later builds try again.`;
      gaps.set(id, API, null, { status: isHeld ? 'outdated' : 'missing', reason, retry });
      // Clear the ledger's mark, so that the next pull asks for the comment even if it has not changed.
      context.ledger.rows.markAnswered(this.#docket.id, id, '');
    };
    if (listed && !context.budget.take(id)) return;
    if (context.request.force) this.#forced.add(id);
    try {
      const detail = await this.#api.detail('comments', id);
      if (detail.kind !== 'found') {
        if (listed || detail.kind === 'shared-id') recordGap(LASTING_REASONS[detail.kind], true);
        return;
      }
      const origin = {
        source: API,
        location: `/comments/${id}`,
        listed: pair?.later.modified ?? listed,
        earlierPosted: pair?.earlierPosted,
      };
      const copy = readComment(detail.response, id, origin);
      if (!copy) throw new SourceFault('The API answered with something other than this comment.');
      if (pair && copy.fields.withdrawn) return recordGap(LASTING_REASONS['earlier-comment'], true);
      update.answered = listed ?? update.answered;
      if (await update.apply([copy])) gaps.set(id, API, null, undefined);
    } catch (error) {
      this.#failed.add(id);
      if (error instanceof SourceFault && !error.wholeSource) {
        recordGap(error.problem, false);
        context.budget.giveBack(id);
      }
      throw error;
    }
  }
}
