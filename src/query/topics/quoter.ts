// Turns codings into excerpts, by cutting each one's words from its comment and citing them.

import { type Anchor, locate } from '../../../rules/topics/anchor.ts';
import {
  commentTextOf,
  flowAt,
  type Place,
  placeAt,
  type PlainComment,
  quoteAt,
} from '../../../rules/topics/comment-text.ts';
import { wordsDigest } from '../../../rules/topics/words.ts';
import { printable } from '../../safe-text.ts';
import type { StoredExcerpt } from '../../stores/bib/own-work/stored-excerpt.ts';
import type { FoundComment } from '../../stores/index/index-reader.ts';
import type { CodingReader } from '../excerpts/coding-reader.ts';
import type { Coding } from '../excerpts/coding.ts';
import { placeInMember, wholeOf } from '../excerpts/placer.ts';
import type { Readers } from '../search/filters/filter.ts';
import type { QuoteOptions } from '../search/filters/options.ts';
import { Citer, type Spot } from '../search/hits/cite.ts';
import { spotOf } from '../search/hits/running-text.ts';
import type { Excerpt } from './excerpt.ts';
import { keyOfSuggestion } from './suggestion-key.ts';

interface Source {
  readonly found: FoundComment;
  readonly text: PlainComment;
}

/** What an excerpt has besides its coding. */
interface Details extends Pick<StoredExcerpt, 'key' | 'note' | 'at' | 'anchor'> {
  readonly place: Place | undefined;
  readonly comments: number;
}

function spotAt(text: PlainComment, { start, end }: Place): Spot {
  const [first] = flowAt(text, start);
  return spotOf({ pieces: text.pieces.filter(({ at }) => at >= first && at < end) }, [start, end]);
}

/** It keeps the last comment that it read, so give it a comment's codings together. */
export class Quoter {
  readonly #readers: Readers;
  readonly #citer: Citer;
  #latest: { readonly name: string; readonly source: Source | undefined } | undefined;

  constructor(readers: Readers, cite?: QuoteOptions['cite']) {
    this.#readers = readers;
    this.#citer = new Citer(readers.layout, cite);
  }

  /** Takes a coding that `reader` listed. Returns undefined if a build under way has just changed its passage. */
  async quote(reader: CodingReader, coding: Coding): Promise<Excerpt | undefined> {
    if (coding.key === null) return this.#quoteSuggestion(coding, reader.suggestions.anchorOf(coding));
    const { stored } = reader.held;
    const excerpt = stored.withKey(coding.key)!;
    const comments = excerpt.shared === null ? undefined : stored.passageSummary(excerpt.shared)?.size;
    if (coding.codedOn === null) return this.quoteStored(excerpt, comments);
    const source = await this.#sourceOf(coding);
    const { anchor, shared } = excerpt;
    const place =
      source &&
      (anchor ? placeInMember(source.text, anchor, stored.wordingOf(shared!)) : wholeOf(source.text));
    return place && this.#excerptOf(coding, source, { ...excerpt, place, comments: comments! });
  }

  /** Takes an excerpt that was placed on the text that the readers have. `holders` is the size of its shared passage. */
  async quoteStored(excerpt: StoredExcerpt, holders?: number): Promise<Excerpt> {
    const { state, start, end, kind } = excerpt;
    const source = state === 'withdrawn' ? undefined : await this.#sourceOf(excerpt);
    const place = source && state === 'placed' ? placeAt(source.text, start!, end!) : undefined;
    const coding = { ...excerpt, suggested: kind === 'suggested', score: null, codedOn: null };
    return this.#excerptOf(coding, source, {
      ...excerpt,
      place,
      comments: holders ?? Number(state === 'placed'),
    });
  }

  async #quoteSuggestion(coding: Coding, anchor: Anchor): Promise<Excerpt | undefined> {
    const source = await this.#sourceOf(coding);
    if (!source) return undefined;
    const { text } = source;
    // A build commits the index and the suggestions one after the other.
    const isInPlace = text.text.slice(coding.start!, coding.end!) === anchor.exact;
    const place = isInPlace ? placeAt(text, coding.start!, coding.end!) : locate(text, anchor);
    if (!place) return undefined;
    const key = keyOfSuggestion({
      ...coding,
      ...place,
      words: wordsDigest(text.text.slice(place.start, place.end)),
    });
    return this.#excerptOf(coding, source, { key, note: null, at: null, anchor, place, comments: 1 });
  }

  #excerptOf(
    coding: Coding,
    source: Source | undefined,
    { key, note, at, anchor, place, comments }: Details,
  ): Excerpt {
    const { docket, comment, topic, position, by, suggested, score, state, codedOn } = coding;
    const pinned = anchor ? place : undefined;
    const cited =
      source && this.#citer.spot(this.#readers, source.found, pinned ? spotAt(source.text, pinned) : {});
    return {
      key,
      id: comment,
      docket,
      submitter: cited?.submitter ?? null,
      topic,
      position,
      quote: place ? printable(quoteAt(source!.text, place.start, place.end)) : '',
      file: pinned?.file ?? null,
      page: pinned?.page ?? null,
      lastPage: pinned?.lastPage ?? null,
      note,
      by,
      at,
      suggested,
      score,
      citation: cited?.citation ?? `Comment ${comment}${state === 'withdrawn' ? ' (withdrawn)' : ''}`,
      state,
      whole: !anchor && state !== 'withdrawn',
      start: place?.start ?? null,
      end: place?.end ?? null,
      codedOn,
      comments,
      lostQuote: state === 'lost' && anchor ? printable(anchor.exact) : null,
    };
  }

  async #sourceOf({ docket, comment }: Pick<Coding, 'docket' | 'comment'>): Promise<Source | undefined> {
    const name = `${docket}/${comment}`;
    if (this.#latest?.name !== name) {
      const rows = await this.#readers.index.rowsOf({ docket, comment });
      const source = rows?.comment
        ? { found: { ...rows.comment, docket, comment }, text: commentTextOf(rows) }
        : undefined;
      this.#latest = { name, source };
    }
    return this.#latest.source;
  }
}

/** Yields the excerpts of some codings, in their order. Only one comment's text is in memory at a time. */
export async function* excerptsOf(
  readers: Readers,
  reader: CodingReader,
  codings: Iterable<Coding>,
  cite?: QuoteOptions['cite'],
): AsyncGenerator<Excerpt> {
  const quoter = new Quoter(readers, cite);
  for (const coding of codings) {
    const excerpt = await quoter.quote(reader, coding);
    if (excerpt) yield excerpt;
  }
}
