// Things that went wrong in one place without stopping the rest.

import { isCorruption } from '../../cache/sqlite.ts';
import type { BranchRef } from '../../graph/store.ts';
import { messageOf } from '../errors.ts';
import { nodeName } from './request.ts';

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
