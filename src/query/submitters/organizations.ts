// Gathers the comments of each organization, under all the spellings of its name.

import { type OrganizationKind, kindOf } from '../../../rules/names/kinds.ts';
import { spellingOf } from '../../../rules/names/spelling.ts';
import type { CommentColumns } from '../../stores/index/columns/comment-columns.ts';
import type { NameSources, Senders, Submitters } from './submitters.ts';

export interface Organization {
  readonly name: string;
  /** Every spelling on record, with `name` first. */
  readonly variants: readonly string[];
  /** A guess from the name, unless a user has set it. */
  readonly kind: OrganizationKind;
  readonly comments: number;
  readonly dockets: readonly string[];
}

export interface Tally {
  /** How many comments have each spelling. */
  readonly spellings: Map<string, number>;
  readonly dockets: Set<string>;
}

const byText = new Intl.Collator('en').compare;

export function organizationOf({ corrections }: Submitters, { spellings, dockets }: Tally): Organization {
  const ranked = Array.from(spellings, ([name, times]) => {
    const { key } = spellingOf(name);
    return { name, key, times, isChosen: Number(corrections.isChosen(key)), words: key.split(' ').length };
  }).sort(
    // The name that a user chose comes first, and then one that is spelled out.
    (a, b) =>
      b.isChosen - a.isChosen ||
      Math.min(b.words, 2) - Math.min(a.words, 2) ||
      b.times - a.times ||
      byText(a.name, b.name),
  );
  const variants = ranked.map(({ name }) => name);
  const given = corrections.kindOf(ranked.map(({ key }) => key)) as OrganizationKind | undefined;
  return {
    name: variants[0]!,
    variants,
    kind: given ?? variants.map(kindOf).find((kind) => kind !== 'other') ?? 'other',
    comments: ranked.reduce((sum, { times }) => sum + times, 0),
    dockets: [...dockets].toSorted(),
  };
}

async function describe(
  submitters: Submitters,
  columns: CommentColumns,
  { names, identities }: Senders,
  isWanted: (identity: string) => boolean,
): Promise<Map<string, Organization>> {
  const [dockets, isDocument] = [await columns.read('docket'), await columns.read('isDocument')];
  const tallies = new Map<string, Tally>();
  for (let at = 0; at < names.length; at++) {
    const [name, identity] = [names[at]!, identities[at]!];
    if (identity === null || isDocument[at] || !isWanted(identity)) continue;
    const tally: Tally = tallies.get(identity) ?? { spellings: new Map(), dockets: new Set() };
    tallies.set(identity, tally);
    tally.spellings.set(name, (tally.spellings.get(name) ?? 0) + 1);
    tally.dockets.add(dockets[at]!);
  }
  return new Map(Array.from(tallies, ([identity, tally]) => [identity, organizationOf(submitters, tally)]));
}

/** Describes the submitters that `isWanted` picks among the comments with these ids, by their identities. */
export async function describeSubmitters(
  { index }: NameSources,
  submitters: Submitters,
  ids: ArrayLike<number>,
  isWanted: (identity: string) => boolean,
): Promise<Map<string, Organization>> {
  const columns = index.columnsOf(index.setOf(ids).ascending());
  return describe(submitters, columns, await submitters.of(columns), isWanted);
}

/** Lists the organizations among the comments with these ids, those with the most comments first. */
export async function organizationsAmong(
  { index }: NameSources,
  submitters: Submitters,
  ids: ArrayLike<number>,
): Promise<Organization[]> {
  const columns = index.columnsOf(index.setOf(ids).ascending());
  const senders = await submitters.of(columns);
  // The organizations are found first, so that no tally is kept for every person.
  const identities = new Set(
    senders.identities.filter((_, at) => senders.isOrganization[at] || senders.givenKindAt(at)),
  );
  const described = await describe(submitters, columns, senders, (identity) => identities.has(identity));
  return [...described.values()]
    .filter(({ kind }) => kind !== 'individual')
    .sort((a, b) => b.comments - a.comments || byText(a.name, b.name));
}
