// Lists the organizations that commented, and takes a user's corrections to that list.

import { KINDS, type OrganizationKind } from '../../rules/names/kinds.ts';
import { spellingOf } from '../../rules/names/spelling.ts';
import { PipelineError, usageError } from '../errors.ts';
import { checkChoice, checkCount } from '../option-checks.ts';
import { type Searching, whileSearching } from '../query/search/matching/searching.ts';
import {
  describeSubmitters,
  type Organization,
  organizationsAmong,
} from '../query/submitters/organizations.ts';
import { Submitters } from '../query/submitters/submitters.ts';
import { type BibEdit, editBib } from '../stores/bib/edit-bib.ts';
import { mergeNames, setKind, splitNames } from '../stores/bib/name-corrections.ts';
import { notBuiltError } from '../stores/index/open.ts';
import type { Context } from '../workspace/context.ts';
import type { WriterOptions } from '../workspace/exclusively.ts';
import { quoted } from '../workspace/paths/ids.ts';
import { personOf } from '../workspace/person.ts';
import { selectHeld } from '../workspace/targets/targets.ts';

export type { Organization, OrganizationKind };

export interface OrgsOptions {
  /** Dockets or comments. The default is every docket. */
  readonly targets?: readonly string[];
  /** Lists only this many. The default is 0, which lists all. */
  readonly limit?: number;
}

export interface OrgsEditOptions extends WriterOptions {
  /** Who is correcting. The default is `PIPELINE_USER`, and then the system's user name. */
  readonly as?: string;
}

export interface Organizations {
  readonly organizations: readonly Organization[];
}

/** Runs `work` on the index's ids of the targets' comments, in order of docket. */
export function withComments<T>(
  context: Context,
  targets: readonly string[],
  work: (searching: Searching, submitters: Submitters, ids: number[]) => Promise<T>,
): Promise<T> {
  const selection = selectHeld(context, targets);
  return whileSearching(context, {}, async (searching) => {
    const { index } = searching;
    const lists: number[][] = [];
    for (const { id, comments } of selection)
      lists.push(
        await (comments ? index.idsOf(id, comments) : index.backend.ids('comments WHERE docket = ?', id)),
      );
    return work(searching, await Submitters.read(searching), lists.flat());
  });
}

export async function orgs(
  context: Context,
  { targets = [], limit = 0 }: OrgsOptions = {},
): Promise<Organizations> {
  checkCount('--limit', limit, 0);
  const organizations = await withComments(context, targets, organizationsAmong);
  return { organizations: organizations.slice(0, limit || undefined) };
}

const unknownNameError = (name: string): PipelineError =>
  new PipelineError(
    'unknown-submitter',
    `No comment here is from ${quoted(name)}.`,
    'Give a name that "pipeline orgs" lists, in quotes if it has spaces.',
  );

/** Returns the submitters that have these names, each once. */
function named(context: Context, names: readonly string[]): Promise<Organization[]> {
  return withComments(context, [], async (searching, submitters, ids) => {
    const wanted = new Map(names.map((name) => [submitters.identityOf(name), name]));
    const found = await describeSubmitters(searching, submitters, ids, (identity) => wanted.has(identity));
    return Array.from(wanted, ([identity, name]) => {
      if (!found.has(identity)) throw unknownNameError(name);
      return found.get(identity)!;
    });
  });
}

/** `write` is passed the key of each name, and of its other spellings. Returns those submitters as they then are. */
async function correct(
  context: Context,
  names: readonly string[],
  options: OrgsEditOptions,
  write: (edit: BibEdit, keys: string[]) => void,
): Promise<Organizations> {
  const by = personOf(context.environment, options.as);
  const variants = (await named(context, names)).flatMap((found) => found.variants);
  const keys = new Set([...names, ...variants].map((name) => spellingOf(name).key));
  const isSaved = await editBib(context.layout, { ...options, by, dryRun: false }, (edit) => {
    write(edit, [...keys]);
    return true;
  });
  if (!isSaved) throw notBuiltError('bibliography');
  return { organizations: await named(context, variants) };
}

export function mergeOrgs(
  context: Context,
  names: readonly string[],
  options: OrgsEditOptions = {},
): Promise<Organizations> {
  if (names.length < 2)
    throw usageError(
      'A merge needs two names or more.',
      `Put the name to keep first: pipeline orgs --merge 'Example Bank' 'Exmaple Bank'`,
    );
  return correct(context, names, options, mergeNames);
}

export const splitOrg = (
  context: Context,
  name: string,
  options: OrgsEditOptions = {},
): Promise<Organizations> => correct(context, [name], options, splitNames);

export function setOrgKind(
  context: Context,
  name: string,
  kind: OrganizationKind,
  options: OrgsEditOptions = {},
): Promise<Organizations> {
  checkChoice('--kind', kind, KINDS);
  return correct(context, [name], options, (edit, keys) => setKind(edit, keys, kind));
}
