// Says who the comments are from. A name counts once under all its spellings, and each unnamed comment by itself.

import type { RolledComment } from '../../stores/groups/roll.ts';
import type { IndexReader } from '../../stores/index/index-reader.ts';
import type { OrganizationKind } from '../submitters/kinds.ts';
import { organizationsAmong } from '../submitters/organizations.ts';
import { detailsOf, type NameSources, Submitters } from '../submitters/submitters.ts';

export interface Commenter {
  readonly name: string | null;
  /** Null for a person. */
  readonly kind: OrganizationKind | null;
  readonly comments: RolledComment[];
}

const placeOf = ({ docket, comment }: { docket: string; comment: string }): string => `${docket}/${comment}`;

const idsOf = async (index: IndexReader, comments: readonly RolledComment[]): Promise<Uint32Array> =>
  (await index.setOfNamed(comments)).ascending();

const collator = new Intl.Collator('en', { numeric: true });

/** Organizations come first, then people, and last the unnamed. */
const rankOf = ({ name, kind }: Commenter): number => (name === null ? 2 : kind === null ? 1 : 0);

export const byName = (a: Commenter, b: Commenter): number =>
  rankOf(a) - rankOf(b) ||
  collator.compare(a.name ?? a.comments[0]!.comment, b.name ?? b.comments[0]!.comment);

/** Returns the commenter of every one of the comments. */
export async function commentersOf(
  sources: NameSources,
  comments: readonly RolledComment[],
): Promise<Map<RolledComment, Commenter>> {
  const submitters = await Submitters.read(sources);
  const ids = await idsOf(sources.index, comments);
  const byIdentity = new Map<string, Commenter>();
  for (const { name, kind } of await organizationsAmong(sources, submitters, ids))
    byIdentity.set(submitters.identityOf(name), { name, kind, comments: [] });
  const names = new Map<string, string | null>();
  for await (const batch of detailsOf(sources.index, ids))
    for (const found of batch.values()) names.set(placeOf(found), submitters.nameOf(found));

  return new Map(
    comments.map((comment) => {
      const name = names.get(placeOf(comment)) ?? null;
      const identity = name === null ? undefined : submitters.identityOf(name) || name;
      const commenter = (identity && byIdentity.get(identity)) || { name, kind: null, comments: [] };
      if (identity) byIdentity.set(identity, commenter);
      commenter.comments.push(comment);
      return [comment, commenter];
    }),
  );
}
