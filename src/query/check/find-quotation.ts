// Finds a quotation in the record, or else the passage that is nearest to it.

import { counted } from '../../figures.ts';
import type { CommentSet } from '../../stores/index/tables/comment-set.ts';
import { commentOf } from '../../stores/index/tables/schema.ts';
import type { Citer } from '../search/hits/cite.ts';
import { passagesAround } from '../search/hits/running-text.ts';
import type { Searching } from '../search/matching/searching.ts';
import { type Candidate, candidatesFor } from './candidates.ts';
import { compare, type Comparison, type Difference } from './compare.ts';
import { patternOf, wordCountOf } from './pattern.ts';
import { verbatimIn } from './verbatim.ts';

const PASSAGES_PER_READ = 16;
// A passage that has a smaller share of the likeliest passage's score is not worth reading.
const LEAST_SHARE = 0.4;
// A form letter may have a million copies, and one quotation is held against no more than these.
const MOST_PASSAGES = 512;
// The time and memory of a comparison grow with the quotation's length times the page's.
const MOST_WORDS = 1500;

export interface FoundQuotation {
  /** The quotation, as it was given. */
  readonly text: string;
  readonly result: 'exact' | 'differs' | 'not found';
  /** The comment or the document. This and the keys of its place are null when nothing is near. */
  readonly id: string | null;
  readonly docket: string | null;
  readonly submitter: string | null;
  readonly file: string | null;
  readonly member: string | null;
  readonly page: number | null;
  /** Set only when the passage runs over a page break. */
  readonly lastPage?: number;
  readonly paragraph: number | null;
  readonly footnote?: string;
  /** The passage as the comment has it. Struck wording is written `[struck: so]`. */
  readonly quote: string | null;
  readonly citation: string | null;
  readonly differences: readonly Difference[];
  /** How many comments and documents have the quotation exactly. It is a lower bound if a notice says so. */
  readonly comments: number;
  readonly notices: readonly string[];
}

export interface FindOptions {
  readonly citer: Citer;
  /** Looks only in these comments. */
  readonly within?: CommentSet;
  /** The index's ids of the comments that the quotation is said to be from. Each that has it, or nearly, wins. */
  readonly preferred?: readonly number[];
}

interface Compared extends Comparison {
  readonly comment: number;
}

const NOWHERE = {
  result: 'not found',
  id: null,
  docket: null,
  submitter: null,
  file: null,
  member: null,
  page: null,
  paragraph: null,
  quote: null,
  citation: null,
  differences: [],
  comments: 0,
} as const;

/** Reads the likeliest passages, and goes on while there are more that are as likely as an exact one. */
async function compareAll(
  { index }: Searching,
  text: string,
  candidates: readonly Candidate[],
): Promise<{ compared: Compared[]; isCut: boolean }> {
  const pattern = patternOf(text);
  const compared: Compared[] = [];
  let enough = candidates[0]?.score ?? 0;
  for (let at = 0; at < candidates.length && candidates[at]!.score >= enough; at += PASSAGES_PER_READ) {
    if (at >= MOST_PASSAGES) return { compared, isCut: true };
    const batch = candidates
      .slice(at, at + PASSAGES_PER_READ)
      .filter(({ score }) => score >= enough * LEAST_SHARE);
    const around = await passagesAround(
      index,
      batch.map(({ passage }) => passage),
    );
    for (const { passage, score } of batch) {
      const comment = commentOf(passage);
      if (compared.some((earlier) => earlier.comment === comment && earlier.cost === 0)) continue;
      const comparison = compare(text, pattern, around.get(passage)?.nearby ?? []);
      if (comparison) compared.push({ ...comparison, comment });
      if (comparison?.cost === 0) enough = Math.min(enough, score);
    }
  }
  return { compared, isCut: false };
}

export async function findQuotation(
  searching: Searching,
  text: string,
  { citer, within, preferred = [] }: FindOptions,
): Promise<FoundQuotation> {
  const pattern = patternOf(text);
  const isTooLong = wordCountOf(pattern) > MOST_WORDS;
  const candidates = isTooLong ? [] : await candidatesFor(searching, pattern, within);
  const named: Compared[] = [];
  for (const comment of preferred) {
    const own = candidates.filter(({ passage }) => commentOf(passage) === comment);
    named.push(...(await compareAll(searching, text, own)).compared);
  }
  if (!named.some(({ cost }) => cost === 0)) {
    const allowed = preferred.filter((comment) => within?.has(comment) ?? true);
    for (const [comment, ref] of await searching.index.comments(allowed)) {
      const verbatim = await verbatimIn(searching.index, ref, text);
      if (verbatim) named.push({ ...verbatim, comment });
    }
  }
  if (isTooLong && named.length === 0) {
    return {
      text,
      ...NOWHERE,
      notices: [`It is over ${counted(MOST_WORDS, 'word')} long. Check it in parts.`],
    };
  }
  const { compared, isCut } = await compareAll(searching, text, candidates);
  const holders = await searching.index.comments([...named, ...compared].map(({ comment }) => comment));
  // Words that a notice and its commenters share are the agency's.
  const isComment = ({ comment }: Compared): number => Number(!holders.get(comment)!.document);
  const idOf = ({ comment }: Compared): string =>
    holders.get(comment)!.document?.id ?? holders.get(comment)!.comment;
  compared.sort(
    (a, b) => a.cost - b.cost || isComment(a) - isComment(b) || idOf(a).localeCompare(idOf(b), 'en'),
  );
  const best = named.sort((a, b) => a.cost - b.cost)[0] ?? compared[0];
  if (!best) return { text, ...NOWHERE, notices: [] };

  const exact = [...new Set([...named, ...compared].filter(({ cost }) => cost === 0).map(idOf))];
  const holder = holders.get(best.comment)!;
  const { id, submitter, file, member, page, lastPage, paragraph, footnote, citation } = citer.spot(
    searching,
    holder,
    best.spot,
  );
  const notices = [
    best.cost > 0 && exact.length > 0 && `The exact words are in ${exact[0]}.`,
    exact.length > 1 && `These words are in ${isCut ? 'at least ' : ''}${counted(exact.length, 'comment')}.`,
    best.spot.passage?.ocr && 'The page was read by OCR, so check the original.',
  ];
  return {
    text,
    result: best.cost === 0 ? 'exact' : 'differs',
    id,
    docket: holder.document ? holder.document.docket : holder.docket,
    submitter,
    file,
    member,
    page,
    ...(lastPage && { lastPage }),
    paragraph,
    ...(footnote && { footnote }),
    quote: best.quote,
    citation,
    differences: best.differences,
    comments: exact.length,
    notices: [...best.notices, ...notices.filter((notice) => typeof notice === 'string')],
  };
}
