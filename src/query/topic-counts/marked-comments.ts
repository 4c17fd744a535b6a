// Looks up the comments of a scope in their dockets' rolls, and joins them with what they were coded under.

import type { GroupReader } from '../../stores/groups/read-groups.ts';
import type { Roll, RolledComment } from '../../stores/groups/roll.ts';
import { notBuiltError } from '../../stores/index/open.ts';
import type { SelectedDocket } from '../../workspace/targets/selection.ts';
import { type Mark, markOf } from '../coded/selection.ts';
import type { CodingSet } from '../excerpts/coding.ts';

/** Comments of one docket that have the same mark. One may be listed twice, and be in other sets too. */
export interface MarkedSet {
  readonly docket: string;
  readonly mark: Mark;
  readonly comments: readonly RolledComment[];
}

interface CommentsInScope {
  readonly comments: readonly RolledComment[];
  readonly find: (docket: string, comment: string) => RolledComment | undefined;
  readonly marked: (set: CodingSet) => MarkedSet;
}

// A set's ids are the same array until its topic changes, so most are looked up only once.
const lookedUp = new WeakMap<Roll, WeakMap<readonly string[], RolledComment[]>>();

function lookUp(roll: Roll, ids: readonly string[]): RolledComment[] {
  const lists = lookedUp.get(roll) ?? lookedUp.set(roll, new WeakMap()).get(roll)!;
  if (!lists.has(ids))
    lists.set(
      ids,
      ids.map((id) => roll.byId.get(id)).filter((comment) => comment !== undefined),
    );
  return lists.get(ids)!;
}

export function commentsIn(groups: GroupReader, selection: readonly SelectedDocket[]): CommentsInScope {
  const rolls = new Map(
    selection.map(({ id, comments: named }): [string, Roll] => {
      const roll = groups.rollOf(id);
      if (!roll) throw notBuiltError('list of form letters');
      if (!named) return [id, roll];
      const comments = named.flatMap((comment) => roll.byId.get(comment) ?? []);
      return [id, { comments, byId: new Map(comments.map((comment) => [comment.comment, comment])) }];
    }),
  );
  return {
    comments: ([] as RolledComment[]).concat(...Array.from(rolls.values(), ({ comments }) => comments)),
    find: (docket, comment) => rolls.get(docket)?.byId.get(comment),
    marked: (set) => ({
      docket: set.docket,
      mark: markOf(set),
      comments: lookUp(rolls.get(set.docket)!, set.comments),
    }),
  };
}

/** Holds a value for each comment. It is several times quicker than a Map. */
export class ByComment<Value> {
  readonly #dockets = new Map<string, (Value | undefined)[]>();

  get({ docket, at }: RolledComment): Value | undefined {
    return this.#dockets.get(docket)?.[at];
  }

  set({ docket, at }: RolledComment, value: Value): void {
    const values = this.#dockets.get(docket) ?? this.#dockets.set(docket, []).get(docket)!;
    // An array with a wide gap would turn into a hash table.
    while (values.length < at) values.push(undefined);
    values[at] = value;
  }
}

/** Returns each comment of the sets once. */
export function commentsOf(sets: readonly MarkedSet[]): RolledComment[] {
  const [seen, found] = [new ByComment<true>(), [] as RolledComment[]];
  for (const comments of new Set(sets.map((set) => set.comments)))
    for (const comment of comments) {
      if (seen.get(comment)) continue;
      seen.set(comment, true);
      found.push(comment);
    }
  return found;
}

/** Returns the sets without any other comments than these. */
export function narrowedTo(wanted: readonly RolledComment[], sets: readonly MarkedSet[]): MarkedSet[] {
  const isWanted = new Set(wanted);
  return sets.map((set) => ({ ...set, comments: set.comments.filter((comment) => isWanted.has(comment)) }));
}

/** The passages of a form letter share one list of members, so a mark that repeats on that list is taken once. */
export function withoutRepeats(sets: readonly MarkedSet[]): MarkedSet[] {
  const lists = new Map<MarkedSet['comments'], Set<string>>();
  return sets.filter(({ comments, mark }) => {
    const marks = lists.get(comments) ?? lists.set(comments, new Set()).get(comments)!;
    return marks.size < marks.add(JSON.stringify(mark)).size;
  });
}

/** The first call goes through all the sets. */
export function marksLookup(sets: readonly MarkedSet[]): (comment: RolledComment) => readonly Mark[] {
  let marks: ByComment<Mark[]> | undefined;
  function gather(): ByComment<Mark[]> {
    const found = new ByComment<Mark[]>();
    for (const { mark, comments } of sets)
      for (const comment of comments) if (!found.get(comment)?.push(mark)) found.set(comment, [mark]);
    return found;
  }
  return (comment) => (marks ??= gather()).get(comment) ?? [];
}
