// Places excerpts on their comments' present text: new ones for an edit, and stored ones after the text has changed.

import { createHash } from 'node:crypto';
import { type Anchor, lastingAnchorAt, locate } from '../../../rules/topics/anchor.ts';
import { type Place, placeAt, type PlainComment } from '../../../rules/topics/comment-text.ts';
import { findQuote } from '../../../rules/topics/find-quote.ts';
import type { ExcerptSnapshot } from '../../stores/bib/excerpts/excerpt-snapshot.ts';
import type { Placements, StoredExcerpt, Wording } from '../../stores/bib/own-work/stored-excerpt.ts';
import { type IndexedText, indexedTexts } from '../../stores/index/comment-texts.ts';
import { Kept } from '../../workspace/kept.ts';
import type { HeldComment } from '../../workspace/targets/targets.ts';
import { SharedPassages, wordingOf } from './shared-passages.ts';
import { versioned } from './stamp.ts';
import { plainCommentOf, type TextStores } from './stores.ts';

/** A comment as the stores have it now. */
export interface PresentComment {
  readonly docket: string;
  readonly comment: string;
  /** Undefined if the comment is withdrawn, or the index lacks it. */
  readonly text: PlainComment | undefined;
  readonly isWithdrawn: boolean;
  readonly textDigest: string;
  readonly group: string | null;
}

/** What a person decided about a passage. */
export type Unplaced = Pick<
  StoredExcerpt,
  'key' | 'topic' | 'kind' | 'position' | 'by' | 'at' | 'note' | 'suggestedBy'
>;

const textDigestOf = (indexed: IndexedText | undefined): string =>
  indexed ? versioned(indexed.digest ?? 'withdrawn') : '';

export const wholeOf = (text: PlainComment): Place => placeAt(text, 0, text.text.length);

/** Returns where another member of the form letter has the passage. */
export function placeInMember(text: PlainComment, anchor: Anchor, { sentences }: Wording): Place | undefined {
  const [around] = findQuote(text, sentences[0] ?? '');
  const places = [locate(text, anchor) ?? [], findQuote(text, anchor.exact)].flat();
  return places.find(({ start, end }) => around && start < around.end && end > around.start) ?? places[0];
}

/** A coder saves several excerpts in a row on one comment, and a long letter is slow to divide into words. */
const keptText = new Kept<Promise<PlainComment | undefined>>(1);

export class Placer {
  readonly #stores: TextStores;
  readonly #stamp: string;
  readonly #stored: ExcerptSnapshot;
  readonly #shared: SharedPassages;

  /** `stamp` is that of the stores. */
  constructor(stores: TextStores, stamp: string, stored: ExcerptSnapshot) {
    this.#stores = stores;
    this.#stamp = stamp;
    this.#stored = stored;
    this.#shared = new SharedPassages(stores, stamp, stored);
  }

  /** What must be saved with the excerpts that were placed. */
  get placed(): { readonly stamp: string } & Pick<Placements, 'passages' | 'rosters'> {
    return { stamp: this.#stamp, ...this.#shared.changes };
  }

  /** Returns undefined for an excerpt that is not in a form letter. */
  holderCountOf({ shared }: StoredExcerpt): number | undefined {
    const passage = shared === null ? undefined : this.#shared.get(shared);
    return (passage?.withSentences ?? passage?.withWords)?.length;
  }

  async read(docket: string, comment: string): Promise<PresentComment> {
    const { layout, index, groups } = this.#stores;
    const indexed = (await indexedTexts(index, docket, [comment])).get(comment);
    const digest = indexed?.digest;
    const text = digest
      ? await keptText.of(layout, '', digest, () => plainCommentOf(index, docket, comment))
      : undefined;
    return {
      docket,
      comment,
      text,
      isWithdrawn: indexed?.digest === null,
      textDigest: textDigestOf(indexed),
      group: groups.groupIdOf(docket, comment) ?? null,
    };
  }

  /** Puts an excerpt on a place in a comment that has text. With no place, it is on the whole comment. */
  async placeAt(excerpt: Unplaced, present: PresentComment, place: Place | null): Promise<StoredExcerpt> {
    const { docket, comment, textDigest, group } = present;
    const text = present.text!;
    const anchor = place && lastingAnchorAt(text, place.start, place.end);
    const covered = place ?? wholeOf(text);
    const wording = group === null ? undefined : wordingOf(text, anchor, covered);
    const shared = wording?.words.length ? await this.#shared.add(docket, group!, wording) : null;
    const { start, end } = covered;
    return { ...excerpt, docket, comment, anchor, state: 'placed', start, end, textDigest, group, shared };
  }

  /** A lost excerpt keeps its words, so that it can come back, and goes on counting for the members that hold them. */
  async placeAgain(excerpt: StoredExcerpt, present: PresentComment): Promise<StoredExcerpt> {
    const { text, textDigest, group } = present;
    const unplaced = { ...excerpt, start: null, end: null, textDigest, group };
    if (present.isWithdrawn || excerpt.state === 'withdrawn')
      return { ...unplaced, state: 'withdrawn', anchor: null, shared: null };
    const place = text && excerpt.anchor && locate(text, excerpt.anchor);
    return place === undefined ? { ...unplaced, state: 'lost' } : this.placeAt(excerpt, present, place);
  }

  /**
   * Returns what must change for every stored excerpt to agree with the stores. Unchanged comments are not read.
   * With `only`, it covers just that comment, unless other members of a form letter bear on it.
   */
  async refresh(only?: HeldComment): Promise<Placements> {
    const { index, groups } = this.#stores;
    const isAlone = only && !index.hidden && groups.groupIdOf(only.docket, only.comment) === undefined;
    for (const passage of isAlone ? [] : this.#stored.passages()) await this.#shared.update(passage);
    const excerpts: StoredExcerpt[] = [];
    const heirs = new Map<string, Placements['heirs'][number]>();
    for (const [docket, comment] of await this.#changedComments(isAlone ? only : undefined)) {
      const present = await this.read(docket, comment);
      for (const before of this.#stored.excerpts({ docket, comment })) {
        const after = await this.placeAgain(before, present);
        const heir = after.state === 'withdrawn' && (await this.#heirOf(before));
        excerpts.push(after);
        if (!heir) continue;
        // Several members that were coded alike may be withdrawn together.
        const name = JSON.stringify([heir.shared, heir.topic, heir.kind, heir.position, heir.by, heir.note]);
        if (!heirs.has(name)) heirs.set(name, { from: before.key, excerpt: heir });
      }
    }
    return { excerpts, heirs: [...heirs.values()], ...this.#shared.changes };
  }

  async #changedComments(only: HeldComment | undefined): Promise<[docket: string, comment: string][]> {
    const { index, groups } = this.#stores;
    const placed = this.#stored.placedOn(only);
    const changed: [string, string][] = [];
    for (const docket of new Set(placed.map((row) => row.docket))) {
      const rows = placed.filter((row) => row.docket === docket);
      const texts = await indexedTexts(
        index,
        docket,
        rows.map(({ comment }) => comment),
      );
      const outdated = rows.filter(
        ({ comment, textDigest, group }) =>
          textDigest !== textDigestOf(texts.get(comment)) ||
          group !== (groups.groupIdOf(docket, comment) ?? null),
      );
      for (const comment of new Set(outdated.map((row) => row.comment))) changed.push([docket, comment]);
    }
    return changed;
  }

  /** Codes a withdrawn member's passage on another member that holds it, with that member's words and neighbours. */
  async #heirOf(excerpt: StoredExcerpt): Promise<StoredExcerpt | undefined> {
    const passage = excerpt.shared === null ? undefined : this.#shared.get(excerpt.shared);
    if (!passage) return undefined;
    const { docket, words } = passage;
    // The earlier holders are tried too, because the last member that is left is in no group.
    const holders = new Set(
      [passage, this.#stored.passage(passage.id)].flatMap(
        (one) => one?.withSentences ?? one?.withWords ?? [],
      ),
    );
    const alike = this.#stored
      .summaries({ shared: passage.id, topic: excerpt.topic, by: excerpt.by })
      .filter(
        ({ kind, position, state }) =>
          kind === excerpt.kind && position === excerpt.position && state === 'placed',
      );
    for (const { comment } of alike) if ((await this.read(docket, comment)).text) return undefined;

    const anchor =
      excerpt.anchor ?? (words.length === 1 ? { exact: words[0]!, prefix: '', suffix: '' } : null);
    // A reader that places excerpts in memory must give the key that the build will.
    const key = createHash('sha256').update(excerpt.key).digest('hex').slice(0, 16);
    for (const member of holders) {
      const present = await this.read(docket, member);
      const { text } = present;
      if (!text || words.some((part) => findQuote(text, part).length === 0)) continue;
      const place = anchor && placeInMember(text, anchor, passage);
      if (place !== undefined) return this.placeAt({ ...excerpt, key }, present, place);
    }
    return undefined;
  }
}
