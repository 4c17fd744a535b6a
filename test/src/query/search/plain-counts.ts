// Counts and folds comments in the plainest way, one record at a time, for the columns to be held against.

import type { IndexedComment } from '../../../../rules/index.ts';
import { wordsOf } from '../../../../rules/language/words.ts';
import { looksLikeOrganization } from '../../../../rules/names/kinds.ts';
import { shortNamesOf, spellingOf } from '../../../../rules/names/spelling.ts';
import { isMassMailingSample } from '../../../../rules/submissions.ts';
import { namesOrganization } from '../../../../rules/submitter.ts';
import { codeOfState } from '../../../../src/query/search/filters/states.ts';
import type { Count } from '../../../../src/query/search/search.ts';
import type { NameCorrections } from '../../../../src/stores/bib/name-corrections.ts';
import type { GroupSummary } from '../../../../src/stores/groups/read-groups.ts';

export interface Plain extends IndexedComment {
  readonly docket: string;
  readonly id: string;
  readonly text: string;
  readonly isCounted: boolean;
  readonly corrected: string | null;
  readonly tags: readonly string[];
  readonly added: string | null;
  readonly group: GroupSummary | undefined;
}

/** Some of a comment's submissions, in one row. */
interface Share {
  readonly comment: Plain;
  readonly key: string;
  readonly spelling: string;
  readonly submissions: number;
  readonly isRest?: boolean;
}

export const PLAIN_FIELDS = ['docket', 'submitter', 'category', 'state', 'tag', 'group', 'day'] as const;
export type PlainField = (typeof PLAIN_FIELDS)[number];

const nameOf = ({ corrected, submitter }: Plain) => corrected ?? submitter;
const byText = (a: string, b: string) => (a < b ? -1 : Number(a > b));
const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);

export function gathered<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key) {
  const lists = new Map<Key, Item[]>();
  for (const item of items) if (!lists.get(keyOf(item))?.push(item)) lists.set(keyOf(item), [item]);
  return lists;
}

export function isOrganization(comment: Plain) {
  const name = nameOf(comment);
  if (name === null) return false;
  if (name !== comment.submitter) return looksLikeOrganization(name);
  return namesOrganization(comment) || (comment.affiliations.includes(name) && looksLikeOrganization(name));
}

export function submissionsIn(shares: readonly Pick<Share, 'comment' | 'submissions'>[]) {
  const totalled = ({ group }: Plain) => (group?.sample && group.atLeast && group.size > 1 ? group.id : '');
  return sum(
    Array.from(
      gathered(shares, ({ comment }) => totalled(comment)),
      ([id, some]) => {
        const each = some.map(({ submissions }) => submissions);
        if (!id) return sum(each);
        return Math.max(
          sum(some.map(({ comment, submissions }) => (comment.isCounted ? submissions : 1))),
          ...each,
        );
      },
    ),
  );
}

export class PlainCounts {
  readonly identityOf: (name: string) => string;
  date: 'posted' | 'received' | 'added' = 'posted';
  distinct = false;

  constructor(all: readonly Plain[], corrections: NameCorrections) {
    const organizations = all.filter(isOrganization).map((comment) => spellingOf(nameOf(comment)!));
    const shortNames = shortNamesOf(organizations);
    this.identityOf = (name) => {
      const { key } = spellingOf(name);
      const isShort = !key.includes(' ') || organizations.some((other) => other.key === key);
      const full = (isShort && shortNames.get(key)) || key;
      return corrections.mergedInto(key) ?? corrections.mergedInto(full) ?? full;
    };
  }

  sharesOf(field: PlainField, comment: Plain): Share[] {
    const { docket, category, state, tags, group, submissions = 1 } = comment;
    const values = {
      docket: [docket],
      submitter: [nameOf(comment)],
      category: [category],
      state: [state && (codeOfState(state) ?? state)],
      tag: tags.length > 0 ? tags : [null],
      group: [group?.id],
      day: [comment[this.date]],
    }[field];
    return values.flatMap((value) => {
      const spelling = value?.trim() ?? '';
      const share = { comment, spelling, submissions, key: this.keyOf(field, spelling) };
      const speaksForAll = isOrganization(comment) && !isMassMailingSample(comment);
      if (field !== 'submitter' || !spelling || submissions === 1 || speaksForAll) return [share];
      const rest = { comment, key: '', spelling: '', submissions: submissions - 1, isRest: true };
      return [rest, { ...share, submissions: 1 }];
    });
  }

  keyOf(field: PlainField, spelling: string) {
    if (spelling && field === 'submitter') return this.identityOf(spelling);
    return (['category', 'state'].includes(field) && wordsOf(spelling).join(' ')) || spelling;
  }

  /** The comments must be in the order in which they were indexed. */
  count(comments: readonly Plain[], down: PlainField, across?: PlainField) {
    const rowsBy = (field: PlainField) =>
      this.#rows(
        field,
        comments.flatMap((comment) => this.sharesOf(field, comment)),
      );
    if (!across) return { counts: rowsBy(down).map(({ count }) => count), columns: undefined };
    const columns = rowsBy(across);
    const counts = rowsBy(down).map(({ count, shares }) => {
      const crossed = shares.flatMap((share) =>
        this.sharesOf(across, share.comment).map((other) =>
          down === 'submitter' ? { ...share, key: other.key } : other,
        ),
      );
      const byColumn = gathered(crossed, ({ key }) => key);
      const cells = columns
        .filter(({ key }) => byColumn.has(key))
        .map(({ key, count: { value } }) => ({ ...this.#countOf(byColumn.get(key)!), value }));
      return { ...count, cells };
    });
    return { counts, columns: columns.map(({ count }) => count) };
  }

  #rows(field: PlainField, all: readonly Share[]) {
    const bySize = (a: Count, b: Count) =>
      field === 'day' ? 0 : b.comments - a.comments || b.submissions - a.submissions;
    return Array.from(
      gathered(all, ({ key }) => key),
      ([key, shares]) => ({ key, shares, count: this.#countOf(shares) }),
    ).sort(
      (a, b) =>
        Number(!a.key) - Number(!b.key) || bySize(a.count, b.count) || byText(a.count.value!, b.count.value!),
    );
  }

  #countOf(shares: readonly Share[]): Count {
    const units = gathered(
      shares.filter(({ isRest }) => !isRest),
      ({ comment }) => (this.distinct && comment.group?.id) || comment,
    );
    const spellings = gathered(
      Array.from(units.values(), ([first]) => first!.spelling),
      (spelling) => spelling,
    );
    const [commonest] = [...spellings.values()].sort((a, b) => b.length - a.length || byText(a[0]!, b[0]!));
    return { value: commonest?.[0] || null, comments: units.size, submissions: submissionsIn(shares) };
  }
}
