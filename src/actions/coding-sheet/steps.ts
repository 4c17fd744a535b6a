// A step is one thing that a row asks for. It is prepared from the comment's text, and later checked against what
// the workspace then holds, so that a sheet never undoes later work.

import { type CodedCell, type ExcerptStamp, isAsExported } from '../../query/export/coding/row-stamp.ts';
import type { ExcerptChange, ExcerptTransaction } from '../../stores/bib/excerpts/excerpt-transaction.ts';
import type { StoredExcerpt } from '../../stores/bib/own-work/stored-excerpt.ts';
import type { NewReading, ReviewWriter } from '../../stores/bib/review/review-writer.ts';
import type { Judgment } from '../coding/coder.ts';
import { digestOf } from './row-meaning.ts';

export type Outcome = 'added' | 'changed' | 'removed' | 'confirmed' | 'rejected' | 'read';

export interface Stores {
  readonly excerpts: ExcerptTransaction;
  readonly review: ReviewWriter;
}

export interface Change {
  readonly outcome: Outcome;
  /** Set if the change would replace something that was done outside the sheet. */
  readonly overrules?: string;
  apply(): void;
}

export interface Step {
  /** What the step is about. Two steps of one sheet with the same subject must say the same. */
  readonly subject: string;
  readonly says: string;
  /** Returns undefined if the workspace is already as the row would have it. */
  changeIn(stores: Stores): Change | undefined;
}

type Edit = Judgment & { readonly topic?: string };

const FIELDS = ['topic', 'position', 'note'] as const satisfies CodedCell[];

/** A sheet may correct what a sheet said, so each state that one leaves an excerpt in is remembered. */
const digestOfState = ({ key, kind, topic, position, note, at }: StoredExcerpt): string =>
  digestOf(key, kind, topic, position, note, at);

function remember({ review }: Stores, { after }: ExcerptChange): void {
  if (after) review.noteTaken(digestOfState(after));
}

const isFromSheet = ({ review }: Stores, held: StoredExcerpt): boolean =>
  review.wasTaken(digestOfState(held));

const differing = (held: StoredExcerpt, edit: Edit): (typeof FIELDS)[number][] =>
  FIELDS.filter((field) => edit[field] !== undefined && edit[field] !== held[field]);

export const readStep = (reading: NewReading): Step => ({
  subject: digestOf(reading),
  says: 'read',
  changeIn: ({ review }) =>
    review.hasRead(reading) ? undefined : { outcome: 'read', apply: () => void review.read(reading) },
});

/** Adds an excerpt or a rejection. A blank cell leaves the position or the note of the person's own twin as it is. */
export function putStep(excerpt: StoredExcerpt): Step {
  const { docket, comment, topic, kind, start, end, anchor, suggestedBy } = excerpt;
  const decision = { kind, position: excerpt.position ?? undefined, note: excerpt.note ?? undefined };
  const action = kind === 'rejected' ? 'rejected' : suggestedBy === null ? 'coded' : 'confirmed';
  return {
    subject: digestOf(docket, comment, topic, anchor && [start, end]),
    says: digestOf(decision),
    changeIn(stores) {
      const held = stores.excerpts.twinOf(excerpt);
      const apply = (): void => remember(stores, stores.excerpts.put(excerpt, decision, action));
      if (!held) return { outcome: action === 'coded' ? 'added' : action, apply };
      const fields = differing(held, decision);
      if (held.kind === kind && fields.length === 0) return undefined;
      const replaces = held.kind !== kind || fields.some((field) => held[field] !== null);
      const overrules =
        replaces && !isFromSheet(stores, held)
          ? `${held.by} has coded this passage differently outside the sheet.`
          : undefined;
      return { outcome: 'changed', overrules, apply };
    },
  };
}

function changedSinceExport(
  stores: Stores,
  held: StoredExcerpt,
  stamp: ExcerptStamp,
  fields: readonly (typeof FIELDS)[number][],
): string | undefined {
  const field = fields.find((name) => !isAsExported(held[name], stamp.cells[name]));
  return field && !isFromSheet(stores, held)
    ? `The excerpt's ${field} was changed after this sheet was exported.`
    : undefined;
}

export const removeStep = (stamp: ExcerptStamp): Step => ({
  subject: stamp.key,
  says: 'remove',
  changeIn(stores) {
    const held = stores.excerpts.withKey(stamp.key);
    return (
      held && {
        outcome: 'removed',
        overrules: changedSinceExport(stores, held, stamp, FIELDS),
        apply: () => void stores.excerpts.remove(held),
      }
    );
  },
});

/**
 * Changes the person's own excerpt. `edit` has only the cells that were edited. `whole` is the excerpt that the row
 * now describes, which takes the old one's place if the quote was edited.
 */
export const editStep = (stamp: ExcerptStamp, edit: Edit, whole?: StoredExcerpt): Step => ({
  subject: stamp.key,
  says: digestOf(edit, whole?.start, whole?.end),
  changeIn(stores) {
    const { excerpts } = stores;
    const held = excerpts.withKey(stamp.key);
    if (!held) {
      const change = whole && putStep(whole).changeIn(stores);
      return (
        change && {
          ...change,
          overrules: 'The excerpt was removed or replaced after this sheet was exported.',
        }
      );
    }
    const fields = differing(held, edit);
    const overrules = changedSinceExport(stores, held, stamp, fields);
    if (!whole || (whole.comment === held.comment && whole.start === held.start && whole.end === held.end)) {
      const apply = (): void =>
        excerpts.edit(held, edit, 'edited').forEach((change) => remember(stores, change));
      return fields.length > 0 ? { outcome: 'changed', overrules, apply } : undefined;
    }
    const { topic, position, note } = { ...held, ...edit };
    function replace(): void {
      excerpts.remove(held!);
      remember(stores, excerpts.put({ ...whole!, topic, position, note }, { position, note }, 'edited'));
    }
    return { outcome: 'changed', overrules, apply: replace };
  },
});
