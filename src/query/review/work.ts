// Divides a docket into the texts that someone must read: each form letter once, each different version of it, and
// every other comment. It knows nothing of who has read what.

import { type TextFacts, textFactsOf } from '../../../rules/groups/text-facts.ts';
import { type BuiltText, type GroupSummary, withGroups } from '../../stores/groups/read-groups.ts';
import { type IndexPlace, openIndexReader } from '../../stores/index/open.ts';
import { Kept, MOST_DOCKETS_KEPT } from '../../workspace/kept.ts';

/** `addition` is a member of a group whose body is not the form letter's. */
export type WorkKind = 'letter' | 'addition' | 'comment';

export interface WorkComment extends TextFacts {
  readonly id: string;
  /** Numbers the docket's comments from 0. */
  at: number;
  readonly item: WorkItem;
}

/** One distinct text. */
export interface WorkItem {
  readonly docket: string;
  /** Its index in the docket's items. */
  at: number;
  readonly kind: WorkKind;
  /** The comments that have the text. The first is the one to read. Only members of a group share an item. */
  readonly comments: WorkComment[];
  /** The id of the group. */
  readonly group: string | undefined;
  /** For an addition: the form letter that it adds to. */
  readonly letter: WorkItem | undefined;
}

export interface DocketWork {
  readonly docket: string;
  /** In the agency's order, except that a form letter's additions come straight after it. */
  readonly items: readonly WorkItem[];
  readonly comments: ReadonlyMap<string, WorkComment>;
  /** The items of groups, by their body. */
  readonly versions: ReadonlyMap<string, WorkItem>;
  readonly withdrawn: ReadonlySet<string>;
}

type LiveText = BuiltText & { readonly facts: TextFacts };

export const leadOf = ({ comments }: WorkItem): WorkComment => comments[0]!;

function grouped<Key>(texts: readonly LiveText[], keyOf: (text: LiveText) => Key): Map<Key, LiveText[]> {
  const lists = new Map<Key, LiveText[]>();
  for (const text of texts) {
    const key = keyOf(text);
    if (!lists.get(key)?.push(text)) lists.set(key, [text]);
  }
  return lists;
}

function itemOf(fields: Omit<WorkItem, 'comments' | 'at'>, texts: readonly LiveText[]): WorkItem {
  const { docket, kind, group, letter } = fields;
  const item: WorkItem = { docket, at: 0, kind, group, letter, comments: [] };
  for (const { comment: id, facts } of texts) {
    const { words, body, length, hasGap } = facts;
    item.comments.push({ id, at: 0, item, words, body, length, hasGap });
  }
  return item;
}

/** The form letter is the commonest body. A copy that has no gap is read in preference to one that has. */
function itemsOfGroup({ docket, id: group, representative }: GroupSummary, members: LiveText[]): WorkItem[] {
  const rank = ({ comment, facts }: LiveText): number =>
    2 * Number(facts.hasGap) + Number(comment !== representative);
  const versions = [...grouped(members, ({ facts }) => facts.body).values()];
  for (const copies of versions) copies.sort((a, b) => rank(a) - rank(b));
  const commonest = versions.reduce((best, copies) =>
    (copies.length - best.length || rank(best[0]!) - rank(copies[0]!)) > 0 ? copies : best,
  );
  const letter = itemOf({ docket, kind: 'letter', group, letter: undefined }, commonest);
  const others = versions.filter((copies) => copies !== commonest);
  return [letter, ...others.map((copies) => itemOf({ docket, kind: 'addition', group, letter }, copies))];
}

function workOf(docket: string, texts: readonly BuiltText[], groups: readonly GroupSummary[]): DocketWork {
  const live = texts.filter((text): text is LiveText => !text.withdrawn && text.facts !== undefined);
  const byRepresentative = new Map(groups.map((group) => [group.representative, group]));
  const items = [...grouped(live, ({ groupRowId, comment }) => groupRowId ?? comment).values()].flatMap(
    (members) => {
      // A group has no representative among its members while a build is changing it, or once all but one are withdrawn.
      const representative = members.find(({ comment }) => byRepresentative.has(comment));
      if (representative) return itemsOfGroup(byRepresentative.get(representative.comment)!, members);
      return members.map((text) =>
        itemOf({ docket, kind: 'comment', group: undefined, letter: undefined }, [text]),
      );
    },
  );
  const comments = new Map<string, WorkComment>();
  for (const [at, item] of items.entries()) {
    item.at = at;
    for (const comment of item.comments) {
      comment.at = comments.size;
      comments.set(comment.id, comment);
    }
  }
  const withdrawn = new Set(texts.filter((text) => text.withdrawn).map(({ comment }) => comment));
  const versions = new Map(items.filter(({ group }) => group).map((item) => [leadOf(item).body, item]));
  return { docket, items, comments, versions, withdrawn };
}

/** A docket that an earlier release built and sealed has no stored facts, so they are worked out from its text. */
async function withFacts(place: IndexPlace, docket: string, texts: BuiltText[]): Promise<BuiltText[]> {
  if (texts.every(({ withdrawn, facts }) => withdrawn || facts)) return texts;
  const index = await openIndexReader(place);
  try {
    for (const [at, text] of texts.entries()) {
      const rows =
        text.withdrawn || text.facts ? undefined : await index.rowsOf({ docket, comment: text.comment });
      if (rows?.comment) texts[at] = { ...text, facts: textFactsOf(rows) };
    }
    return texts;
  } finally {
    await index.close();
  }
}

// The work changes only with a build, so a program that stays open works it out once for each.
const keptWork = new Kept<Promise<DocketWork>>(MOST_DOCKETS_KEPT);

/** Before the first build there is no work. */
export const workIn = (place: IndexPlace, docket: string): Promise<DocketWork> =>
  withGroups(place.layout, (reader) =>
    keptWork.of(place.layout, docket, reader.revision(), async () => {
      const [texts, groups] = [reader.textsIn(docket), reader.groupsIn(docket)];
      return workOf(docket, await withFacts(place, docket, texts), groups);
    }),
  );
