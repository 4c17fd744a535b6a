// Gathers the comments of each organization, under all the spellings of its name.

import { type OrganizationKind, kindOf } from './kinds.ts';
import { spellingOf } from './spelling.ts';
import { detailsOf, type NameSources, type Submitters } from './submitters.ts';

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

const byText = (a: string, b: string): number => a.localeCompare(b, 'en');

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

/** Describes the submitters that `isWanted` picks among the comments with these ids, by their identities. */
export async function describeSubmitters(
  { index }: NameSources,
  submitters: Submitters,
  ids: ArrayLike<number>,
  isWanted: (identity: string) => boolean,
): Promise<Map<string, Organization>> {
  const tallies = new Map<string, Tally>();
  for await (const batch of detailsOf(index, ids)) {
    for (const found of batch.values()) {
      const name = submitters.nameOf(found);
      if (name === null || found.document) continue;
      const identity = submitters.identityOf(name);
      if (!isWanted(identity)) continue;
      const tally: Tally = tallies.get(identity) ?? { spellings: new Map(), dockets: new Set() };
      tallies.set(identity, tally);
      tally.spellings.set(name, (tally.spellings.get(name) ?? 0) + 1);
      tally.dockets.add(found.docket);
    }
  }
  return new Map(Array.from(tallies, ([identity, tally]) => [identity, organizationOf(submitters, tally)]));
}

/** Lists the organizations among the comments with these ids, those with the most comments first. */
export async function organizationsAmong(
  sources: NameSources,
  submitters: Submitters,
  ids: ArrayLike<number>,
): Promise<Organization[]> {
  // The first pass finds the organizations, so that the second need not keep a tally for every person.
  const identities = new Set<string>();
  for await (const batch of detailsOf(sources.index, ids)) {
    for (const found of batch.values()) {
      const name = submitters.nameOf(found);
      if (name !== null && submitters.mayBeOrganization(found)) identities.add(submitters.identityOf(name));
    }
  }
  const described = await describeSubmitters(sources, submitters, ids, (identity) =>
    identities.has(identity),
  );
  return [...described.values()]
    .filter(({ kind }) => kind !== 'individual')
    .sort((a, b) => b.comments - a.comments || byText(a.name, b.name));
}
