// Lists who read, coded and shared out what, and when.

import { checkCount } from '../../option-checks.ts';
import { readWorkLog } from '../../stores/bib/excerpts/work-log.ts';
import type { Context } from '../../workspace/context.ts';
import { selectHeld } from '../../workspace/targets/targets.ts';
import type { ReviewOptions } from './review.ts';

export interface ReviewLogOptions extends ReviewOptions {
  /** Only what this person did. */
  readonly by?: string;
  /** Only the last so many entries. The default, 0, returns all. */
  readonly limit?: number;
}

export interface LogEntry {
  readonly at: string;
  readonly by: string;
  /** `read`, `unread` or `assigned`, or what was done to an excerpt, such as `coded`. */
  readonly action: string;
  readonly docket: string | null;
  /** The comment. */
  readonly id: string | null;
  readonly topic: string | null;
  /** An excerpt's position, `addition` for a reading of only that, or how many texts went to whom. */
  readonly detail: string | null;
}

export interface ReviewLog {
  /** Oldest first. */
  readonly entries: readonly LogEntry[];
  readonly total: number;
}

export function reviewLog(
  context: Context,
  { targets = [], by: person, limit = 0 }: ReviewLogOptions = {},
): ReviewLog {
  checkCount('--limit', limit, 0);
  const selection = targets.length > 0 ? selectHeld(context, targets) : undefined;
  const { entries, total } = readWorkLog(context.layout, { selection, by: person, limit });
  return {
    entries: entries.map(({ at, by, action, docket, comment: id, topic, detail }) => ({
      at: at ?? '',
      by: by ?? '',
      action,
      docket,
      id,
      topic,
      detail,
    })),
    total,
  };
}
