// Adds, changes and removes excerpts within one edit, and logs each change. In a dry run it reports them and makes none.

import { isDeepStrictEqual } from 'node:util';
import { PipelineError } from '../../../errors.ts';
import { CodingTransaction } from '../coding-transaction.ts';
import type { BibEdit } from '../edit-bib.ts';
import { noteEdit } from '../own-work/excerpt-placing.ts';
import {
  dropUnusedPassages,
  ON_COMMENT,
  topicsOf,
  excerptsWhere,
  excerptWithKey,
  insertExcerpt,
  updateDecision,
  writePlacements,
} from '../own-work/excerpt-rows.ts';
import type { Placements, StoredExcerpt } from '../own-work/stored-excerpt.ts';
import { logWork } from './work-log.ts';

/** `before` is null for an excerpt that was added, and `after` for one that was removed. */
export interface ExcerptChange {
  readonly before: StoredExcerpt | null;
  readonly after: StoredExcerpt | null;
}

export type Decision = Partial<Pick<StoredExcerpt, 'topic' | 'kind' | 'position' | 'note'>>;

export const isUnchanged = ({ before, after }: ExcerptChange): boolean => isDeepStrictEqual(before, after);

const isSamePassage = (a: StoredExcerpt, b: StoredExcerpt): boolean =>
  a.state !== 'withdrawn' &&
  (isDeepStrictEqual(a.anchor, b.anchor) ||
    (a.anchor !== null &&
      b.anchor !== null &&
      a.textDigest === b.textDigest &&
      a.start === b.start &&
      a.end === b.end));

export class ExcerptTransaction {
  readonly #edit: BibEdit;

  /** New excerpts were placed for the stores at `stamp`, and stand on these shared passages. */
  constructor(edit: BibEdit, placed?: { readonly stamp: string } & Pick<Placements, 'passages' | 'rosters'>) {
    this.#edit = edit;
    if (!placed || edit.dryRun) return;
    noteEdit(edit.db, placed.stamp);
    writePlacements(edit.db, { ...placed, excerpts: [], heirs: [] });
  }

  withKey(key: string): StoredExcerpt | undefined {
    return excerptWithKey(this.#edit.db, key);
  }

  /** Returns everybody's excerpts, rejections and stored suggestions on a comment. */
  on(docket: string, comment: string): StoredExcerpt[] {
    return excerptsWhere(this.#edit.db, `${ON_COMMENT} AND docket = :docket`, { docket, comment });
  }

  topics(): string[] {
    return topicsOf(this.#edit.db);
  }

  under(topic: string): StoredExcerpt[] {
    return excerptsWhere(this.#edit.db, 'topic = ?', topic);
  }

  /** Returns what the same person has stored of the same passage under the same topic. */
  twinOf(excerpt: StoredExcerpt): StoredExcerpt | undefined {
    const { docket, comment, key, topic, by, anchor, start } = excerpt;
    // A long letter may have hundreds of excerpts, and a sheet asks this for each of them.
    const alike = `${ON_COMMENT} AND docket = :docket AND +topic = :topic AND signed_by = :by
      AND (exact IS :exact OR start_offset = :start)`;
    return excerptsWhere(this.#edit.db, alike, {
      docket,
      comment,
      topic,
      by,
      start,
      exact: anchor?.exact ?? null,
    }).find((held) => held.key !== key && isSamePassage(held, excerpt));
  }

  /** Adds the excerpt. If the person has it already, only `decision` is applied to it. */
  put(excerpt: StoredExcerpt, decision: Decision, action: string): ExcerptChange {
    const held = this.twinOf(excerpt);
    if (!held) return this.add({ ...excerpt, at: this.#edit.signature.at }, action);
    const isOutranked = excerpt.kind === 'suggested' && held.kind !== 'suggested';
    return this.#change(held, isOutranked ? {} : decision, held.kind === excerpt.kind ? 'edited' : action);
  }

  add(excerpt: StoredExcerpt, action: string): ExcerptChange {
    const { docket, comment } = excerpt;
    const item = new CodingTransaction(this.#edit)
      .builtComments(comment)
      .find((built) => built.docket === docket);
    if (!item) {
      const cause = `${comment} is not in the bibliography yet.`;
      throw new PipelineError('not-built', cause, 'Run "pipeline build", then code it.');
    }
    // A build may have withdrawn the comment, and erased its words, since they were read.
    if (item.withdrawn && excerpt.state !== 'withdrawn') throw withdrawnError(comment);
    if (!this.#edit.dryRun) insertExcerpt(this.#edit.db, excerpt);
    return this.#logged(action, { before: null, after: excerpt });
  }

  /** Under a new topic, an excerpt that only repeats one there is removed. One that says anything else stays beside it. */
  edit(before: StoredExcerpt, decision: Decision, action: string): ExcerptChange[] {
    const change = this.#change(before, decision, action);
    const after = change.after!;
    const twin = after.topic === before.topic ? undefined : this.twinOf(after);
    const isRepeat =
      twin?.kind === after.kind && twin.position === after.position && twin.note === after.note;
    return isRepeat ? [change, this.remove(twin)] : [change];
  }

  #change(before: StoredExcerpt, decision: Decision, action: string): ExcerptChange {
    const given = Object.entries(decision).filter(([, value]) => value !== undefined);
    const decided = { ...before, ...Object.fromEntries(given) };
    if (isUnchanged({ before, after: decided })) return { before, after: before };
    const after = action === 'moved' ? decided : { ...decided, at: this.#edit.signature.at };
    return this.replace(before, after, action);
  }

  /** Writes only what a person decides: the excerpt stays on its words. */
  replace(before: StoredExcerpt, after: StoredExcerpt, action: string): ExcerptChange {
    if (!this.#edit.dryRun) updateDecision(this.#edit.db, after);
    return this.#logged(action, { before, after });
  }

  remove(before: StoredExcerpt, action = 'removed'): ExcerptChange {
    if (!this.#edit.dryRun) this.#edit.db.run('DELETE FROM excerpts WHERE key = ?', before.key);
    return this.#logged(action, { before, after: null });
  }

  /** Call it last, if shared passages were given. */
  finish(): void {
    if (!this.#edit.dryRun) dropUnusedPassages(this.#edit.db);
  }

  #logged(action: string, change: ExcerptChange): ExcerptChange {
    const { db, signature, dryRun } = this.#edit;
    const { docket, comment, topic, position } = (change.after ?? change.before)!;
    const detail = action === 'moved' ? change.before!.topic : position;
    if (!dryRun) logWork(db, signature, { action, docket, comment, topic, detail });
    return change;
  }
}

export const withdrawnError = (comment: string): PipelineError =>
  new PipelineError(
    'withdrawn',
    `${comment} was withdrawn, so it has no text to code.`,
    'Code another comment.',
  );
