// What the rest of the application passes to a pull, and gets back. Sources only write source files.

import type { TreeSurvey } from '../../../cache/stat-cache.ts';
import type { SourceContext } from '../../workspace/config/sources.ts';
import type { SelectedDocket } from '../../workspace/targets/selection.ts';

export type CommentChange = 'added' | 'changed' | 'withdrawn';

export type PullEvent =
  | { readonly kind: 'pulling'; readonly docket: string; readonly done: number; readonly total: number }
  | { readonly kind: 'notice'; readonly message: string };

export interface PullRequest extends SourceContext {
  /** The targets as the user typed them. An empty list means every tracked docket. */
  readonly targets: readonly string[];
  readonly offline: boolean;
  readonly force: boolean;
  /** The most comments to fetch or change, over all dockets. */
  readonly limit: number;
  /** A frozen docket is selected, but no source is asked about it and nothing is written in it. */
  readonly isFrozen?: (docket: string) => boolean;
  /** Scans a docket's files for changes since the last build. Without this, the pull stats every file itself. */
  readonly survey?: (docket: string) => Promise<TreeSurvey>;
  readonly signal: AbortSignal;
  readonly report: (event: PullEvent) => void;
  /** Called after a comment's files are in place. A new comment that is already withdrawn gets both calls. */
  readonly noteChange: (docket: string, comment: string, change: CommentChange) => void;
  /** Awaited before anything in a comment's folder may change, since a build may be at work in the folder. */
  readonly noteUpdate?: (docket: string, comment: string) => Promise<void>;
  /** Called before a withdrawal changes anything on disk, so that the comment can be hidden even if the pull then dies. */
  readonly noteWithdrawal?: (docket: string, comment: string) => void;
  /** Called before a later comment, posted at `posted`, takes the id and the folder of a withdrawn comment. */
  readonly noteReuse?: (docket: string, comment: string, posted: string | null) => void;
  /** Called at once for each file written in a comment's folder, so that the build need not hash it again. */
  readonly noteWrite: (path: string, sha256: string) => void;
}

/** How many HTTP requests went to each host. `build --json` prints these keys. */
export interface RequestCounts {
  api: number;
  mirror: number;
  download: number;
}

export const NO_REQUESTS: Readonly<RequestCounts> = { api: 0, mirror: 0, download: 0 };

export function addRequests(a: RequestCounts, b: RequestCounts): RequestCounts {
  const sum = { ...a };
  for (const host of Object.keys(b) as (keyof RequestCounts)[]) sum[host] += b[host];
  return sum;
}

export interface PullResult {
  /** The targets, resolved. */
  readonly selection: readonly SelectedDocket[];
  readonly requests: RequestCounts;
  /** Failures that another run may not have, each with cause and remedy. Lasting gaps go in `docket.json`. */
  readonly faults: readonly string[];
  /** Whether the limit left work undone. */
  readonly cutShort: boolean;
  /** Whether the pull found no reason to start, and so audited nothing. */
  readonly wasSkipped?: boolean;
}
