// Describes failures that affect one comment, document or source, and do not stop the build.

import { DamagedDatabase } from '../../../cache/damage.ts';
import { TransientError } from '../../../graph/rule.ts';
import type { BranchRef } from '../../../graph/store.ts';
import { codeOf, messageOf, systemRemedyFor } from '../../errors.ts';
import { isPostgresError } from '../../services/postgres/errors.ts';
import { DamagedFile } from '../../stores/base/derived-file.ts';
import { isDocketTree } from '../../workspace/paths/trees.ts';

/** A docket's or a comment's name is also a target. */
export function nodeName({ tree, branch }: BranchRef): string {
  if (!isDocketTree(tree)) return branch ? `document:${tree}/${branch}` : `collection:${tree}`;
  return branch ? `comment:${branch}` : `docket:${tree}`;
}

export interface Failure {
  /** Absent when a source failed, and when `file` is the outline. */
  readonly node?: string;
  /** Absent when the node's folder could not be read. */
  readonly rule?: string;
  readonly file?: string;
  readonly message: string;
}

const failsEveryNode = (error: unknown): boolean =>
  isPostgresError(error) || /^(ENOSPC|EDQUOT|SQLITE_(FULL|IOERR))/.test(codeOf(error));

export function failureOf({
  ref,
  rule,
  leaf,
  error,
}: {
  ref: BranchRef;
  rule?: string;
  leaf?: string;
  error: unknown;
}): Failure {
  const cause = error instanceof TransientError ? error.cause : error;
  // A user's rule may fail for a database or a disk of its own.
  const isOurs = error instanceof TransientError || rule === undefined;
  // These errors end the build. The session recovers from damage by dropping the file and starting over.
  if (cause instanceof DamagedDatabase) throw cause;
  if (isOurs && (cause instanceof DamagedFile || failsEveryNode(cause))) throw cause;
  const remedy = isOurs ? systemRemedyFor(cause) : undefined;
  return {
    node: nodeName(ref),
    ...(rule && { rule }),
    ...(leaf && { file: leaf }),
    message: remedy ? `${messageOf(error)}.\n${remedy}` : messageOf(error),
  };
}

export const brokenSealAt = (ref: BranchRef): Failure => ({
  node: nodeName(ref),
  message: `its files are not the ones that ${ref.tree} was sealed with.\nTo see how they differ, run: pipeline verify ${ref.tree}`,
});
