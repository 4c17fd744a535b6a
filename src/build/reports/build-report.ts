// Adds up what happens during a build into its result.

import { NameSet } from '../../../cache/name-set.ts';
import type { BuildEvent as EngineEvent } from '../../../graph/events.ts';
import { OCR } from '../../../rules/names.ts';
import type { CommentChange, PullEvent, RequestCounts } from '../../sources/contract/pull-request.ts';
import { isDocketTree } from '../../workspace/paths/trees.ts';
import type { BuiltCollection } from './collection-status.ts';
import { brokenSealAt, type Failure, failureOf } from './failures.ts';
import type { ModelReport } from './model-report.ts';
import { noticeOfOutdatedOcr } from './outdated-ocr.ts';

// A rule that throws on every comment must not fill memory or the screen. `rules` has the full counts.
const MOST_FAILURES_KEPT = 100;

export type BuildEvent =
  | PullEvent
  | { readonly kind: 'building'; readonly docket: string; readonly done: number; readonly total: number }
  /** `done` and `total` count a deferred rule's parts: for OCR, pages. */
  | { readonly kind: 'deferred'; readonly rule: string; readonly done: number; readonly total: number }
  /** Emitted once for a comment, when it has been built. */
  | {
      readonly kind: 'changed';
      readonly docket: string;
      readonly comment: string;
      readonly change: CommentChange;
    }
  | { readonly kind: 'failure'; readonly failure: Failure };

export interface RuleCounts {
  ran: number;
  /** Stale steps that reused a stored result. */
  cached: number;
  failed: number;
}

export interface BuiltDocket {
  readonly id: string;
  readonly state: 'open' | 'sealed';
  readonly comments: Readonly<Record<CommentChange, number>>;
}

export interface BuildResult {
  /** The same command, run again, would find nothing to do. */
  readonly complete: boolean;
  readonly interrupted: boolean;
  readonly dockets: readonly BuiltDocket[];
  readonly rules: Readonly<Record<string, RuleCounts>>;
  readonly requests: RequestCounts;
  /** How many things search cannot see. `status` lists them. */
  readonly gaps: number;
  /** How many of the gaps, the collections' included, are files that no build has read yet. Absent if there are none. */
  readonly unread?: number;
  /** The notices and the corpus, if there are any. Their gaps are not in `gaps`. */
  readonly collections?: readonly BuiltCollection[];
  /** The first hundred failures. Running the build again tries each of them again. */
  readonly failures: readonly Failure[];
  /** What was sent to the language model, if one is configured. */
  readonly model?: ModelReport;
  /** Set only with `distribute`. A job is one file, one scanned page or one request to embed. */
  readonly jobsDoneByWorkers?: number;
}

export const allGaps = ({ gaps, collections = [] }: BuildResult): number =>
  collections.reduce((sum, collection) => sum + collection.gaps, gaps);

export class BuildReport {
  readonly rules: Record<string, RuleCounts>;
  readonly failures: Failure[] = [];
  readonly #onEvent: (event: BuildEvent) => void;
  /** The changed comments of each docket. These are sets, since the pull and the engine may report the same change. */
  readonly #changes = new Map<string, Record<CommentChange, NameSet>>();

  readonly #changedRecords = new Set<string>();

  constructor(ruleNames: readonly string[], onEvent: (event: BuildEvent) => void = () => {}) {
    this.rules = Object.fromEntries(ruleNames.map((name) => [name, { ran: 0, cached: 0, failed: 0 }]));
    this.#onEvent = onEvent;
  }

  noteChange(docket: string, comment: string, change: CommentChange): void {
    const changes = this.#changes.get(docket) ?? {
      added: new NameSet(),
      changed: new NameSet(),
      withdrawn: new NameSet(),
    };
    this.#changes.set(docket, changes);
    changes[change].add(comment);
  }

  /** Whether any comment, or the docket's own record, was found changed. */
  hasNewsOf(docket: string): boolean {
    return this.#changes.has(docket) || this.#changedRecords.has(docket);
  }

  changesIn(docket: string): Record<CommentChange, number> {
    const { added, changed, withdrawn } = this.#changes.get(docket) ?? {};
    return { added: added?.size ?? 0, changed: changed?.size ?? 0, withdrawn: withdrawn?.size ?? 0 };
  }

  noteFailure(failure: Failure): void {
    if (this.failures.length < MOST_FAILURES_KEPT) this.failures.push(failure);
    this.#onEvent({ kind: 'failure', failure });
  }

  pass(event: PullEvent): void {
    this.#onEvent(event);
  }

  notice(message: string): void {
    this.#onEvent({ kind: 'notice', message });
  }

  noteEngineEvent(event: EngineEvent): void {
    switch (event.kind) {
      case 'ran':
      case 'cached':
        this.rules[event.rule]![event.kind]++;
        return;
      case 'failed':
        this.rules[event.rule]!.failed++;
        return this.noteFailure(failureOf(event));
      case 'unreadable':
        return this.noteFailure(failureOf(event));
      case 'root-changed':
        return void this.#changedRecords.add(event.tree);
      case 'breaks-seal':
        return this.noteFailure(brokenSealAt(event.ref));
      case 'changed': {
        const { tree: docket, branch: comment } = event.ref;
        if (!isDocketTree(docket)) return;
        const change = event.change === 'retired' ? 'withdrawn' : event.change;
        this.noteChange(docket, comment, change);
        return this.#onEvent({ kind: 'changed', docket, comment, change });
      }
      case 'branches':
        return this.#onEvent({ kind: 'building', docket: event.tree, done: event.done, total: event.total });
      case 'deferred':
        return this.#onEvent(event);
      case 'outdated':
        return event.rule === OCR ? this.notice(noticeOfOutdatedOcr(event.parts)) : undefined;
      case 'scrubbing':
        return this.notice('Erasing withdrawn text from the databases and the cache.');
      default:
        return event satisfies never;
    }
  }
}
