// Things that went wrong in one place without stopping the rest.

import { isCorruption } from '../../cache/sqlite.ts';
import type { BranchRef } from '../../graph/store.ts';
import { messageOf } from '../errors.ts';

/** A node's name, which is also a target. */
export const nodeName = ({ tree, branch }: BranchRef): string =>
  branch ? `comment:${branch}` : `docket:${tree}`;

export interface Failure {
  /** Absent when a source failed. */
  readonly node?: string;
  /** Absent when the node's folder could not be read. */
  readonly rule?: string;
  readonly file?: string;
  readonly message: string;
}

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
  // A damaged cache is no fault of this node's. The session answers it by starting over.
  const damage = [error, (error as Error | undefined)?.cause].find(isCorruption);
  if (damage) throw damage;
  return {
    node: nodeName(ref),
    ...(rule && { rule }),
    ...(leaf && { file: leaf }),
    message: messageOf(error),
  };
}

export const brokenSealAt = (ref: BranchRef): Failure => ({
  node: nodeName(ref),
  message: `its files are not the ones that ${ref.tree} was sealed with.\nTo see how they differ, run: pipeline verify ${ref.tree}`,
});
