// What a filter is: its flag, its field in the page's form, its check, and how it narrows a search.
// The filters themselves are in `filter-list.ts`.

import { checkChoice, checkDay } from '../../../option-checks.ts';
import type { CodingReader } from '../../../stores/bib/coding.ts';
import type { BibCondition } from '../../../stores/bib/filter-conditions.ts';
import type { BibFilterReader } from '../../../stores/bib/filter-reader.ts';
import type { GroupReader } from '../../../stores/groups/read-groups.ts';
import type { CommentColumns } from '../../../stores/index/columns/comment-columns.ts';
import type { CommentRef, IndexReader } from '../../../stores/index/index-reader.ts';
import type { IndexPlace } from '../../../stores/index/open.ts';
import type { Collection } from '../../../workspace/paths/trees.ts';
import type { Condition } from './index-conditions.ts';

/** The stores that one search has open. */
export interface Readers extends IndexPlace {
  readonly index: IndexReader;
  readonly bib: BibFilterReader;
  readonly coding: CodingReader;
  readonly groups: GroupReader;
}

/** What one filter requires of a comment. A comment is in scope when it meets what every filter requires. */
export interface Narrowing {
  /** Returns whether to search a docket of the index. See `CommentRef` for where documents are filed. */
  readonly keepsDocket?: (docket: string) => boolean;
  /** A condition on the index's `comments` table. */
  readonly inIndex?: Condition;
  /** Conditions on bib.sqlite that must all hold. */
  readonly inBib?: readonly BibCondition[];
  /** Conditions on bib.sqlite of which none may hold. */
  readonly notInBib?: readonly BibCondition[];
  /** The comment must have one of these ids. Without `docket`, every docket in scope is tried. */
  readonly among?: { readonly docket?: string; readonly comments: readonly string[] };
  /** The comment must be one of these. */
  readonly named?: Iterable<CommentRef>;
  /** Returns the ids of those comments that pass. It is given every comment in scope, so it is the slowest way. */
  readonly keptOf?: (columns: CommentColumns) => Promise<Uint32Array>;
}

/** One field of some comments. Each list is in the order of their positions. */
export interface FieldValues {
  /** A comment counts once under each of its values, or in the row for blanks if it has none. */
  readonly values: readonly (string | readonly string[] | null | undefined)[];
  /** For a field that must read the workspace to tell which spellings are one value: the key of any spelling. */
  readonly keyOf?: (value: string) => string;
  /** What `keyOf` would return for each comment's one value, which is then not worked out again. */
  readonly keys?: readonly (string | null)[];
  /** Returns false if the value is true of only one of the submissions that the record stands for. */
  readonly coversAll?: (at: number) => boolean;
  /** Returns false if the comment has this value and another field's, but not together. */
  readonly goesWith?: (
    at: number,
    value: string,
    other: { readonly field: string; readonly value: string },
  ) => boolean;
}

/** What a workspace holds, so that the form offers only the fields and choices that are of use. */
export interface Holdings {
  readonly dockets: readonly string[];
  /** The collections that have been built, other than the comments. */
  readonly collections: readonly Collection[];
}

export interface FormField {
  readonly label: string;
  /** The `main` row is always in view. The other rows are folded away under "Filters". */
  readonly row: 'main' | 'text' | 'dates' | 'switches';
  /** Returns false to hide the field. A field that the address sets is shown all the same. */
  readonly isOffered?: (holdings: Holdings) => boolean;
  /** Returns false to leave one choice out of a menu. */
  readonly offersChoice?: (choice: string, holdings: Holdings) => boolean;
}

/**
 * The values of all the filters, for a filter whose meaning depends on another. Its entry declares the type of
 * those that it reads, because `FilterOptions` is derived from the entries and so cannot be named in them.
 */
type OtherOptions = Readonly<Record<string, unknown>>;

interface Description<Value> {
  /**
   * The flag's argument, such as `<day>`, and its line in `--help`. Without a flag, only the library has the
   * filter.
   */
  readonly flag?: { readonly argument?: string; readonly help: string };
  readonly field?: FormField;
  /** Throws a usage error for a bad value. It runs before any store is opened. */
  check?(value: Value, flag: string, others: OtherOptions): void;
  /** Absent for an option that only changes the meaning of other filters. */
  narrow?(value: Value, readers: Readers, others: OtherOptions): Narrowing | Promise<Narrowing>;
}

export interface Filter<Value> extends Description<Value> {
  /** Decides how the flag and the URL parameter are parsed, and which control the form shows. */
  readonly takes: 'text' | 'day' | 'choice' | 'list' | 'dockets' | 'switch';
  /** For a choice: each value, with its label in the form. */
  readonly choices?: Readonly<Record<string, string>>;
  readonly defaultValue?: Value;
}

export const textFilter = <Text extends string = string>(
  filter: Description<NoInfer<Text>>,
): Filter<Text> => ({ ...filter, takes: 'text' });

/** The flag and the URL parameter may be repeated. */
export const listFilter = (filter: Description<readonly string[]>): Filter<readonly string[]> => ({
  ...filter,
  takes: 'list',
});

/** A list whose flag also takes commas, and whose field is a menu of the workspace's dockets. */
export const docketsFilter = (filter: Description<readonly string[]>): Filter<readonly string[]> => ({
  ...filter,
  takes: 'dockets',
});

/** The flag and the form can only turn it on. The library can also pass false. */
export const switchFilter = (filter: Description<boolean>): Filter<boolean> => ({
  ...filter,
  takes: 'switch',
});

export const dayFilter = (filter: Description<string>): Filter<string> => ({
  ...filter,
  takes: 'day',
  check(day, flag, others) {
    checkDay(flag, day);
    filter.check?.(day, flag, others);
  },
});

export const choiceFilter = <Choice extends string>(
  filter: Omit<Description<NoInfer<Choice>>, 'check'> & {
    readonly choices: Readonly<Record<Choice, string>>;
    readonly defaultValue?: NoInfer<Choice>;
  },
): Filter<Choice> => ({
  ...filter,
  takes: 'choice',
  check: (choice, flag) => checkChoice(flag, choice, Object.keys(filter.choices)),
});
