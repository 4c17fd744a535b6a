// Turns a passage that matched into a hit: who wrote it, where it is, and what it says.

import type { IndexedAttachment, Passage } from '../../../../rules/index.ts';
import { needsNext } from '../../../../rules/language/occurrences.ts';
import type { Term } from '../../../../rules/language/query.ts';
import type { CommentRef, FoundComment, PassagePlace } from '../../../stores/index/index-reader.ts';
import { commentOf, isHeading } from '../../../stores/index/tables/schema.ts';
import type { Collection } from '../../../workspace/paths/trees.ts';
import type { QuoteOptions } from '../filters/options.ts';
import type { Fold } from '../matching/distinct.ts';
import type { Searching } from '../matching/searching.ts';
import type { Cited } from './citation.ts';
import { Citer, type Spot } from './cite.ts';
import { PastedMatches } from './pasted-matches.ts';
import { quoteAround } from './quote.ts';
import { passagesAround } from './running-text.ts';
import {
  type PassageSnippet,
  type Range,
  type Snippet,
  snippetOf,
  snippetOfPassage,
  snippetWithin,
} from './snippet.ts';

// Limits how much text is in memory at once, however many hits are asked for.
const HITS_PER_READ = 200;

export interface HitPage {
  readonly file: string | null;
  readonly member: string | null;
  readonly page: number | null;
}

/** Where a hit is filed. These two keys were released in the JSON of a hit, so they keep their names. */
export interface FiledUnder {
  /** The docket of a comment. For a document, a part of its collection, such as `corpus/zotero`. */
  readonly tree: string;
  /** The id of a comment, or the name of a document. */
  readonly branch: string;
}

const filedUnder = ({ docket, comment }: CommentRef): FiledUnder => ({
  tree: docket,
  branch: comment,
});

export interface Hit extends Cited, FiledUnder {
  /** Null in the corpus, and for a notice that belongs to no docket. */
  readonly docket: string | null;
  readonly collection: Collection;
  /** The snippet: one line, with no control characters and no note marks. Struck wording is written `~~so~~`. */
  readonly text: string;
  /** The parts of `text` that matched. */
  readonly highlights: readonly Range[];
  /** The parts of `text` that the writer struck out, each with its `~~`. Left out when there are none. */
  readonly struck?: readonly Range[];
  /** What `text` is taken from. Null when the query asks for no word, and `text` is how the comment opens. */
  readonly matched: 'text' | 'meaning' | 'title' | 'submitter' | 'attachment title' | null;
  /**
   * With `context`: plain text to paste, in which struck wording is written `[struck: so]`. The page and the
   * citation are then those of the quote. Null when only a name or a title matched.
   */
  readonly quote?: string | null;
  /** Set when every match on the page is in words that the writer pasted from the docket's notice. */
  readonly fromNotice?: true;
  readonly ocr: boolean;
  readonly posted: string | null;
  readonly citation: string;
  /** The comment's form-letter group, if any. */
  readonly group: { readonly id: string; readonly size: number } | null;
  /** With `by: 'comment'`: every page of the comment that is a hit, in reading order. */
  readonly pages?: readonly HitPage[];
  /** With `distinct`: the matching members of its group that this hit stands for, itself included. */
  readonly folded?: Fold;
  /** In a search by meaning: the cosine similarity to the query. */
  readonly similarity?: number;
  /** In a search by meaning: how many comments in scope have exactly this text, this one included. */
  readonly copies?: number;
}

export interface Nearness {
  readonly range: Range;
  readonly similarity: number;
  readonly copies: number;
}

/**
 * A hit before its text is read.
 * When the query has no terms, `passage` is the heading, and the hit shows how the comment opens.
 */
export interface HitLocation {
  readonly passage: number;
  readonly pages?: readonly number[];
  readonly folded?: Fold;
  readonly near?: Nearness;
}

interface Place {
  readonly matched: Hit['matched'];
  readonly snippet: Snippet & Partial<PassageSnippet>;
  readonly attachment?: IndexedAttachment;
  readonly passage?: Passage;
}

function spotOf({ snippet, attachment, passage }: Place): Spot {
  const { matchedAt, label, runsOn } = snippet;
  const lastPage = runsOn && passage?.page ? passage.page + 1 : undefined;
  return { passage, attachment, offset: matchedAt ?? undefined, lastPage, footnote: label };
}

function hitOf(
  comment: FoundComment,
  place: Place,
  cited: Cited & Pick<Hit, 'citation'>,
  { groups }: Searching,
): Hit {
  const { matched, snippet, passage } = place;
  const { docket, comment: id, document, posted } = comment;
  const { struck } = snippet;
  const group = groups.groupOf(docket, id);
  return {
    ...cited,
    docket: document ? document.docket : docket,
    collection: document?.collection ?? 'comments',
    ...filedUnder(comment),
    posted,
    text: snippet.text,
    highlights: snippet.highlights,
    ...(struck.length > 0 && { struck }),
    matched,
    ...(snippet.fromNotice && { fromNotice: true }),
    ocr: passage?.ocr ?? false,
    group: group ? { id: group.id, size: group.size } : null,
  };
}

const attachmentOf = (
  comment: FoundComment,
  passage: PassagePlace | undefined,
): IndexedAttachment | undefined => comment.attachments[passage?.attachment ?? -1];

function placeInHeading({ title, submitter, attachments }: FoundComment, terms: readonly Term[]): Place {
  const places: Place[] = [
    { matched: 'submitter', snippet: snippetOf(submitter ?? '', terms) },
    { matched: 'title', snippet: snippetOf(title ?? '', terms) },
    ...attachments.map((attachment): Place => ({
      matched: 'attachment title',
      snippet: snippetOf(attachment.title ?? '', terms),
      attachment,
    })),
  ];
  // A comment can match by what it lacks, as in `fee OR NOT rule`.
  const unmatched: Place = { matched: null, snippet: snippetOf(title ?? '', []) };
  return places.reduce(
    (best, place) => (place.snippet.highlights.length > best.snippet.highlights.length ? place : best),
    unmatched,
  );
}

const shownOf = ({ passage }: HitLocation, terms: readonly Term[]): number =>
  passage + Number(terms.length === 0 && isHeading(passage));

function placeOf(
  comment: FoundComment,
  location: HitLocation,
  passages: ReadonlyMap<number, Passage>,
  terms: readonly Term[],
  pasted: PastedMatches,
): Place {
  const id = shownOf(location, terms);
  const passage = passages.get(id);
  if (!passage) return { matched: null, snippet: snippetOf(comment.title ?? '', []) };
  const within = { attachment: attachmentOf(comment, passage), passage };
  if (location.near)
    return { ...within, matched: 'meaning', snippet: snippetWithin(passage, location.near.range, terms) };
  if (isHeading(id)) return placeInHeading(comment, terms);
  const snippet = snippetOfPassage(passage, passages.get(id + 1), terms, pasted.in(comment.docket));
  return { ...within, matched: terms.length === 0 ? null : 'text', snippet };
}

async function readHits(
  searching: Searching,
  locations: readonly HitLocation[],
  terms: readonly Term[],
  { context, cite }: QuoteOptions,
  pasted: PastedMatches,
): Promise<Hit[]> {
  const { index } = searching;
  const citer = new Citer(searching.layout, cite);
  const comments = await index.comments(locations.map(({ passage }) => commentOf(passage)));
  const passages = await index.passages(locations.map((location) => shownOf(location, terms)));
  const following = [...passages].flatMap(([id, passage]) => (needsNext(passage, terms) ? id + 1 : []));
  if (following.length > 0) for (const [id, next] of await index.passages(following)) passages.set(id, next);
  const places = await index.places(locations.flatMap(({ pages = [] }) => pages));
  const surroundings =
    context &&
    (await passagesAround(
      index,
      locations.map((location) => shownOf(location, terms)),
    ));
  if (terms.length > 0) await pasted.readNoticesOf(comments.values());
  return locations.map((location) => {
    const comment = comments.get(commentOf(location.passage))!;
    const pageOf = (passage: PassagePlace): HitPage => ({
      file: attachmentOf(comment, passage)?.file ?? null,
      member: passage.member,
      page: passage.page,
    });
    const { pages, folded, near } = location;
    const place = placeOf(comment, location, passages, terms, pasted);
    const around = place.passage && surroundings?.get(shownOf(location, terms));
    const offset = place.snippet.matchedAt ?? place.passage?.text.search(/\S/) ?? 0;
    const quoted = context && around && quoteAround(around, offset, terms, context);
    return {
      ...hitOf(comment, place, citer.spot(searching, comment, quoted?.spot ?? spotOf(place)), searching),
      ...(context && { quote: quoted?.quote ?? null }),
      ...(pages && { pages: pages.filter((id) => !isHeading(id)).map((id) => pageOf(places.get(id)!)) }),
      ...(folded && { folded }),
      ...(near && { similarity: near.similarity, copies: near.copies }),
    };
  });
}

export async function hitsAt(
  searching: Searching,
  locations: readonly HitLocation[],
  terms: readonly Term[],
  options: QuoteOptions = {},
): Promise<Hit[]> {
  const hits: Hit[] = [];
  const pasted = new PastedMatches(searching.index);
  for (let at = 0; at < locations.length; at += HITS_PER_READ) {
    hits.push(
      ...(await readHits(searching, locations.slice(at, at + HITS_PER_READ), terms, options, pasted)),
    );
  }
  return hits;
}
