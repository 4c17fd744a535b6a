// Which gaps keep a docket from being sealed, unless they are allowed.

import type { Summary } from '../../../graph/records.ts';
import { isUnfinishedPull } from '../../workspace/formats/docket-file.ts';
import type { Gap } from '../../workspace/formats/gap.ts';

const BLOCKING_STATUSES = ['missing', 'ocr_needed'];

export const blocksSealing = (docket: string, gap: Gap): boolean =>
  BLOCKING_STATUSES.includes(gap.status) || isUnfinishedPull(docket, gap);

/** Answers from the log's totals, which count attachments alone. So false does not show that a docket is settled. */
export const hasBlockingGaps = (tally: Summary['tally']): boolean =>
  BLOCKING_STATUSES.some((status) => (tally[status] ?? 0) > 0);
