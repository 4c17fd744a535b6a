// Says who the comments are from. A name counts once under all its spellings, and each unnamed comment by itself.

import type { OrganizationKind } from '../../../rules/names/kinds.ts';
import { readNameCorrections } from '../../stores/bib/name-corrections.ts';
import type { RolledComment } from '../../stores/groups/roll.ts';
import { Kept } from '../../workspace/kept.ts';
import { stampOf, type TextStores } from '../excerpts/stores.ts';
import { organizationOf } from '../submitters/organizations.ts';
import { detailsOf, type NameSources, Submitters } from '../submitters/submitters.ts';
import { ByComment } from './marked-comments.ts';

export interface Commenter {
  readonly name: string | null;
  /** Null for a person. */
  readonly kind: OrganizationKind | null;
  readonly comments: RolledComment[];
}

/** Who one comment is from. */
interface Sender {
  readonly name: string | null;
  /** The same for every spelling of the name. */
  readonly identity: string | undefined;
  readonly mayBeOrganization: boolean;
}

const NOBODY: Sender = { name: null, identity: undefined, mayBeOrganization: false };

interface Names {
  readonly submitters: Submitters;
  /** It has the comments that have been asked about so far. */
  readonly senders: ByComment<Sender>;
}

const keptNames = new Kept<Promise<Names>>(1);

const placeOf = ({ docket, comment }: { docket: string; comment: string }): string => `${docket}/${comment}`;

const collator = new Intl.Collator('en', { numeric: true });

/** Organizations come first, then people, and last the unnamed. */
const rankOf = ({ name, kind }: Commenter): number => (name === null ? 2 : kind === null ? 1 : 0);

export const byName = (a: Commenter, b: Commenter): number =>
  rankOf(a) - rankOf(b) ||
  collator.compare(a.name ?? a.comments[0]!.comment, b.name ?? b.comments[0]!.comment);

/** Returns the first `limit` by name, or all of them for 0. Sorting a whole campaign would take too long. */
export function firstByName(commenters: readonly Commenter[], limit: number): Commenter[] {
  const most = limit || Infinity;
  let [first, last]: [Commenter[], Commenter?] = [[]];
  for (const commenter of commenters) {
    if ((last && byName(commenter, last) >= 0) || first.push(commenter) < 2 * most) continue;
    first = first.sort(byName).slice(0, most);
    last = first.at(-1);
  }
  return first.sort(byName).slice(0, most);
}

async function namesOf(
  sources: NameSources & TextStores,
  comments: readonly RolledComment[],
): Promise<Names> {
  const { layout, index, coding } = sources;
  const revision = JSON.stringify([
    await stampOf(sources),
    coding.submitters(),
    readNameCorrections(layout).revision,
  ]);
  const names = await keptNames.of(layout, '', revision, async () => ({
    submitters: await Submitters.read(sources),
    senders: new ByComment(),
  }));
  const { submitters, senders } = names;
  const unread = comments.filter((comment) => !senders.get(comment));
  const byPlace = new Map(unread.map((comment) => [placeOf(comment), comment]));
  for await (const batch of detailsOf(index, (await index.setOfNamed(unread)).ascending())) {
    for (const found of batch.values()) {
      const name = submitters.nameOf(found);
      const identity = name === null ? undefined : submitters.identityOf(name) || name;
      senders.set(byPlace.get(placeOf(found))!, {
        name,
        identity,
        mayBeOrganization: submitters.mayBeOrganization(found),
      });
    }
  }
  return names;
}

/** An organization is named, and given its kind, by the spellings that these very comments have. */
function asOrganization({ submitters, senders }: Names, commenter: Commenter): Commenter {
  const spellings = new Map<string, number>();
  for (const comment of commenter.comments) {
    const name = senders.get(comment)!.name!;
    spellings.set(name, (spellings.get(name) ?? 0) + 1);
  }
  const { name, kind } = organizationOf(submitters, { spellings, dockets: new Set() });
  return kind === 'individual' ? commenter : { ...commenter, name, kind };
}

/** Returns everyone who sent one of the comments. */
export async function commentersAmong(
  sources: NameSources & TextStores,
  comments: readonly RolledComment[],
): Promise<Commenter[]> {
  const names = await namesOf(sources, comments);
  const commenters: Commenter[] = [];
  const [indexes, organizations] = [new Map<string, number>(), new Set<number>()];
  for (const comment of comments) {
    const { name, identity, mayBeOrganization } = names.senders.get(comment) ?? NOBODY;
    const at = (identity ? indexes.get(identity) : undefined) ?? commenters.length;
    if (at < commenters.length) commenters[at]!.comments.push(comment);
    else commenters.push({ name, kind: null, comments: [comment] });
    if (identity) indexes.set(identity, at);
    if (mayBeOrganization) organizations.add(at);
  }
  for (const at of organizations) commenters[at] = asOrganization(names, commenters[at]!);
  return commenters;
}

/** Returns the commenter of every one of the comments. */
export async function commentersOf(
  sources: NameSources & TextStores,
  comments: readonly RolledComment[],
): Promise<Map<RolledComment, Commenter>> {
  const commenters = new Map<RolledComment, Commenter>();
  for (const commenter of await commentersAmong(sources, comments))
    for (const comment of commenter.comments) commenters.set(comment, commenter);
  return commenters;
}
