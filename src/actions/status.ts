// What is held and how much of it has been read, docket by docket. No network, and nothing changes.

import { addTally } from '../../cache/build-log.ts';
import { plan } from '../../graph/plan.ts';
import { ATTACHMENT_STATUSES, type AttachmentStatus } from '../../rules/extraction.ts';
import { ruleSetOf } from '../engine/rule-list.ts';
import { reading, type Session } from '../engine/session.ts';
import { gapsIn, UNREAD } from '../engine/summary.ts';
import { selectHeld } from '../sources/targets.ts';
import type { Context } from '../workspace/context.ts';
import { closeDate, readDocketFile } from '../workspace/docket-file.ts';
import type { Gap, SelectedDocket } from '../workspace/selection.ts';
import { failureOf } from './failures.ts';
import { countGaps, type ListedGap, listGaps } from './gaps.ts';

export interface StatusOptions {
  readonly targets?: readonly string[];
  /** Lists each gap instead of counting them. */
  readonly gaps?: boolean;
}

export interface DocketStatus {
  readonly id: string;
  readonly title: string | null;
  readonly rules: readonly string[];
  readonly state: 'open' | 'sealed';
  readonly sealedAt: string | null;
  /** The Eastern day on which the last comment period ends. */
  readonly closes: string | null;
  /** Held, the withdrawn included. */
  readonly comments: number;
  readonly withdrawn: number;
  /** The API's total, as of the last pull that asked it. */
  readonly posted: number | null;
  /** Whether that pull showed that every posted comment is held. */
  readonly proven: boolean;
  readonly lastPullAt: string | null;
  /** Steps that a build will or may run. */
  readonly stale: number;
  readonly attachments: Readonly<Record<AttachmentStatus | 'total', number>>;
  /** Attachments in `total` that have no status yet, because no build has read them. */
  readonly unread: number;
  readonly gaps: number | readonly ListedGap[];
}

export interface Status {
  readonly dockets: readonly DocketStatus[];
}

interface Survey {
  readonly tally: Record<string, number>;
  /** For each comment that the log may be wrong about. */
  readonly gapsNow: Map<string, readonly Gap[]>;
  stale: number;
  unreadable: number;
}

/** Starts from the log's totals, and corrects them for each comment that has changed since. */
async function survey(session: Session, { id, comments }: SelectedDocket): Promise<Survey> {
  const found: Survey = {
    tally: comments ? {} : session.log.tally(id),
    gapsNow: new Map(),
    stale: 0,
    unreadable: 0,
  };
  for await (const node of plan(session, { trees: [{ tree: id, branches: comments }] })) {
    const { branch } = node.ref;
    if (!comments) addTally(found.tally, node.logged?.tally, -1);
    if (node.kind === 'present') {
      found.stale += node.steps.length;
      addTally(found.tally, node.summary.tally);
      found.gapsNow.set(branch, gapsIn(node.summary));
    } else if (node.kind === 'gone') {
      found.stale += Number(node.logged !== undefined);
      found.gapsNow.set(branch, []);
    } else {
      const gap = {
        id: branch || id,
        file: null,
        pages: [],
        status: 'unreadable',
        reason: failureOf(node).message,
      };
      found.unreadable++;
      addTally(found.tally, node.logged?.tally ?? { comments: Number(branch !== '') });
      found.gapsNow.set(branch, [gap, ...(node.logged ? gapsIn(node.logged) : [])]);
    }
  }
  return found;
}

function gapsInComments(session: Session, { id, comments }: SelectedDocket, { gapsNow }: Survey): Gap[] {
  const gaps = [...gapsNow.values()].flat();
  for (const [branch, { summary }] of comments ? [] : session.log.records(id, { withNotes: true })) {
    if (!gapsNow.has(branch)) gaps.push(...gapsIn(summary));
  }
  return gaps;
}

async function statusOf(
  context: Context,
  session: Session,
  docket: SelectedDocket,
  withGaps: boolean,
): Promise<DocketStatus> {
  const whole = readDocketFile(context.layout, docket.id);
  const file = { ...whole, gaps: whole.gaps.filter((gap) => docket.comments?.includes(gap.id) ?? true) };
  const found = await survey(session, docket);
  const count = (name: string): number => found.tally[name] ?? 0;
  const total = ATTACHMENT_STATUSES.reduce((sum, name) => sum + count(name), count(UNREAD));
  const byStatus = Object.fromEntries(ATTACHMENT_STATUSES.map((name) => [name, count(name)]));
  return {
    id: docket.id,
    title: file.record.title,
    rules: file.record.ruleNumbers,
    state: 'open',
    sealedAt: null,
    closes: closeDate(file.record),
    comments: count('comments'),
    withdrawn: count('withdrawn'),
    posted: file.pull.posted,
    proven: file.pull.proven,
    lastPullAt: file.pull.lastPullAt,
    stale: found.stale,
    attachments: { total, ...(byStatus as Record<AttachmentStatus, number>) },
    unread: count(UNREAD),
    gaps: withGaps
      ? listGaps(session, file, gapsInComments(session, docket, found))
      : countGaps(session, file, found.tally) + found.unreadable,
  };
}

export async function status(
  context: Context,
  { targets = [], gaps = false }: StatusOptions = {},
): Promise<Status> {
  const selection = selectHeld(context, targets);
  return reading(context, ruleSetOf(context.config), async (session) => {
    const dockets: DocketStatus[] = [];
    for (const docket of selection) dockets.push(await statusOf(context, session, docket, gaps));
    return { dockets };
  });
}
