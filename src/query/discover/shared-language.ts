// Lists the passages that different organizations share, such as a trade group's model language, and cites each copy.

import type { Range } from '../../../rules/document/plain-text.ts';
import { spellingOf } from '../../../rules/names/spelling.ts';
import { hashWords } from '../../../rules/notice/words.ts';
import type { PlainComment } from '../../../rules/topics/comment-text.ts';
import { detailsOf, type Submitters } from '../submitters/submitters.ts';
import { type CitedQuote, citedQuote, readComment, readInTurn, type Source } from './distinct-texts.ts';
import { inShuffledOrder } from './sample.ts';
import { overlaps, sentencesIn } from './sentences.ts';
import { BREAK, type Letter, type SharedRun, sharedRunsIn } from './shared-runs.ts';

const MOST_LETTERS = 5000;
// About 80 pages of a letter are compared. What comes later is usually an exhibit.
const MOST_CHARACTERS = 200_000;
// Two letters that quote one statute or one study need not have one author.
const QUOTATION = /(?<![\p{L}\p{N}])["“](?=\S)[^"“”\n]{100,3000}["”]/gu;

export interface SharedPassage {
  /** The longest passage that just these organizations share, as the first of them has it. */
  readonly quote: string;
  readonly words: number;
  /** How many passages just these organizations share, and how many words those have in all. */
  readonly passages: number;
  readonly totalWords: number;
  /** One letter of each organization, by name. `submitter` is the organization. */
  readonly organizations: readonly Omit<CitedQuote, 'quote'>[];
}

export interface SharedLanguage {
  /** How many comments are from organizations, and how many of those were compared. */
  readonly letters: number;
  readonly compared: number;
  /** How many sets of organizations share a passage. */
  readonly total: number;
  readonly passages: readonly SharedPassage[];
}

interface Filed extends Omit<Letter, 'words'> {
  readonly comment: string;
}

/** Returns the words to compare, with a break in place of each that is not the writer's own prose. */
function comparedIn(
  { notice }: Source,
  plain: PlainComment,
): { words: number[]; rangeOf: (at: number, length: number) => Range } {
  const text = plain.text.slice(0, MOST_CHARACTERS);
  const flows = plain.flows.filter(([start]) => start < text.length);
  const { hashes, starts, ends } = hashWords(text);
  const prose = sentencesIn(
    { ...plain, text, flows: flows.map(([from, to]) => [from, Math.min(to, text.length)]) },
    notice,
  )
    .filter(({ isProse }) => isProse)
    .map(({ start, end }): Range => [start, end]);
  const quoted = Array.from(text.matchAll(QUOTATION), ({ 0: { length }, index }): Range => [
    index,
    index + length,
  ]);
  // A passage lies within one file.
  const joints = flows.slice(1).map(([start]): Range => [start, start + 1]);
  const words = hashes.map((hash, at) => {
    const place = { start: starts[at]!, end: ends[at]! };
    const opensFlow = overlaps(joints, { start: ends[at - 1] ?? 0, end: place.end });
    return overlaps(prose, place) && !overlaps(quoted, place) && !opensFlow ? hash : BREAK;
  });
  return { words, rangeOf: (at, length) => [starts[at]!, ends[at + length - 1]!] };
}

/** Copies of form letters come last, so that they are the first to be left unread. */
async function filedBy(
  { readers, docket }: Source,
  submitters: Submitters,
  ids: ArrayLike<number>,
): Promise<Filed[]> {
  const filed: Filed[] = [];
  for await (const batch of detailsOf(readers.index, ids)) {
    for (const found of batch.values()) {
      if (!submitters.isFromOrganization(found)) continue;
      const [{ comment }, name] = [found, submitters.nameOf(found)!];
      if (submitters.corrections.kindOf([spellingOf(name).key]) === 'individual') continue;
      const organization = submitters.identityOf(name);
      filed.push({ comment, organization, campaign: readers.groups.groupIdOf(docket, comment) ?? comment });
    }
  }
  const firsts = new Set(new Map(filed.sort(inShuffledOrder).map((one) => [one.campaign, one])).values());
  return [...new Set([...firsts, ...filed])];
}

async function passageOf(source: Source, runs: readonly SharedRun<Filed & Letter>[]): Promise<SharedPassage> {
  const { holders, length } = runs.reduce((longest, run) => (run.length > longest.length ? run : longest));
  const copies: CitedQuote[] = [];
  for (const { letter, at } of new Map(
    holders.map((holder) => [holder.letter.organization, holder]),
  ).values()) {
    const read = (await readComment(source, letter.comment))!;
    copies.push(citedQuote(source, read, comparedIn(source, read.plain).rangeOf(at, length)));
  }
  copies.sort((a, b) => a.submitter!.localeCompare(b.submitter!, 'en'));
  return {
    quote: copies[0]!.quote,
    words: length,
    passages: runs.length,
    totalWords: runs.reduce((sum, run) => sum + run.length, 0),
    organizations: copies.map(({ id, submitter, file, page, citation }) => ({
      id,
      submitter,
      file,
      page,
      citation,
    })),
  };
}

/** `ids` are the index's, of the comments to look among. */
export async function sharedLanguageIn(
  source: Source,
  submitters: Submitters,
  ids: ArrayLike<number>,
  limit: number,
): Promise<SharedLanguage> {
  const filed = await filedBy(source, submitters, ids);
  const letters: (Filed & Letter)[] = [];
  for await (const [one, read] of readInTurn(source, filed.slice(0, MOST_LETTERS)))
    letters.push({ ...one, words: read ? comparedIn(source, read.plain).words : [] });
  const sets = new Map<string, SharedRun<Filed & Letter>[]>();
  for (const run of sharedRunsIn(letters)) {
    const key = run.organizations.join('\n');
    if (!sets.get(key)?.push(run)) sets.set(key, [run]);
  }
  const weightOf = (runs: readonly SharedRun<Letter>[]): number =>
    runs.reduce((sum, { length, organizations }) => sum + length * (organizations.length - 1), 0);
  const passages: SharedPassage[] = [];
  for (const runs of [...sets.values()].sort((a, b) => weightOf(b) - weightOf(a)).slice(0, limit))
    passages.push(await passageOf(source, runs));
  return { letters: filed.length, compared: letters.length, total: sets.size, passages };
}
