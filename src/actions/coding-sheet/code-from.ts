// Takes in a sheet of coding and readings. A row that cannot be taken is reported, and the rest are taken.

import { resolve } from 'node:path';
import {
  isAsExported,
  type PartStamp,
  parseStamp,
  type RowStamp,
} from '../../query/export/coding/row-stamp.ts';
import { parseChecksum } from '../../query/export/table/row-checksum.ts';
import { workIn } from '../../query/review/work.ts';
import { ReviewWriter } from '../../stores/bib/review/review-writer.ts';
import { refuseGroupId } from '../../stores/groups/group-id.ts';
import type { Context } from '../../workspace/context.ts';
import { readOutline } from '../../workspace/formats/topics-file.ts';
import { isSafeId } from '../../workspace/paths/ids.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import { personOf } from '../../workspace/person.ts';
import { findComment, type HeldComment, isFolder } from '../../workspace/targets/targets.ts';
import { type Coder, type CoderOptions, withCoder } from '../coding/coder.ts';
import { readingFor } from '../review/mark-read.ts';
import { nothingToRead } from '../review/reading-of.ts';
import { type CodedRow, readCodedRows } from './coded-rows.ts';
import { badRow, digestOfRow, isCoded, isMarkedRead, isTouched } from './row-meaning.ts';
import { stepsOfExcerptRow, stepsOfNewRow } from './row-steps.ts';
import { readStep, type Step } from './steps.ts';
import { Tally, type TakenRows } from './take-steps.ts';

export interface CodeFromOptions extends CoderOptions {
  /** Who did the work. The default is the sheet's `reader`, then `PIPELINE_USER`, and then the system's user name. */
  readonly as?: string;
  /** Also takes the rows that would undo later work of the same person. */
  readonly restore?: boolean;
}

export interface CodeFromResult extends TakenRows {
  /** How many rows the sheet has. */
  readonly rows: number;
  /** The people whose work it was taken for. */
  readonly by: readonly string[];
  /** Columns that someone added and filled in. They are not read. */
  readonly addedColumns: readonly string[];
  /** Sheets of the workbook that have cells but no header with `id` and `topic`. They are not read. */
  readonly otherSheets: readonly string[];
  /** Why the file could not be read to its end. The rows before that were taken. */
  readonly damage: string | null;
}

function commentOf(
  layout: Layout,
  { cells: { id = '', docket = '', checksum }, flaw }: CodedRow,
  stamp?: RowStamp,
): HeldComment {
  if (flaw) throw badRow(flaw, '');
  if (id === '') throw badRow('The row has no id.', 'Copy it from the row of the comment.');
  refuseGroupId(id, 'Give the id of one of its members.');
  const isExact = isSafeId(docket) && isSafeId(id) && isFolder(layout.commentFolder(docket, id));
  const held = isExact ? { docket, comment: id } : findComment(layout, id);
  const exported = stamp ?? parseChecksum(checksum ?? '');
  // A checksum from another row shows that only some columns were sorted, so the other cells may be astray too.
  if (!checksum || (exported && isAsExported(held.comment, exported.id))) return held;
  throw badRow(
    exported ? "The row has another comment's row_checksum." : 'The row_checksum cannot be read.',
    'If the row is right, clear that cell.',
  );
}

async function stepOfReading(
  context: Context,
  held: HeldComment,
  stamp: PartStamp | undefined,
): Promise<Step> {
  const work = await workIn(context, held.docket);
  const comment = work.comments.get(held.comment);
  if (!comment) throw nothingToRead(work, held.comment);
  const reading = readingFor(comment, stamp?.version);
  if (reading) return readStep(reading);
  throw badRow(
    'Its words have changed since the sheet was exported, so it is unread.',
    'Export the share again.',
  );
}

/** Returns the rows that only repeat another row's excerpt. An untouched row is the original, and else the first is. */
function copiesIn(rows: readonly CodedRow[]): Set<CodedRow> {
  const seen = new Set(rows.filter((row) => !isCoded(row)).map(({ cells }) => cells.checksum));
  return new Set(
    rows.filter(isCoded).filter(({ cells }) => seen.has(cells.checksum) || !seen.add(cells.checksum)),
  );
}

async function takeRows(
  context: Context,
  coder: Coder,
  rows: readonly CodedRow[],
  copies: ReadonlySet<CodedRow>,
  tally: Tally,
  signal: AbortSignal,
): Promise<void> {
  const outline = await readOutline(context.layout);
  const steps: [CodedRow, Step][] = [];
  const markedEarly = new Map<string, CodedRow>();
  const finished = new Set<string>();
  // The coder keeps one comment's text at a time.
  for (const row of rows.toSorted((a, b) =>
    a.cells.id! < b.cells.id! ? -1 : Number(a.cells.id! > b.cells.id!),
  )) {
    signal.throwIfAborted();
    const { cells } = row;
    const stamp = parseStamp(cells.checksum);
    const part = stamp?.kind === 'part' ? stamp : undefined;
    const held = await tally.attempt(row, () => commentOf(context.layout, row, stamp));
    if (!held) continue;
    await tally.attempt(row, async () => {
      if (!isCoded(row)) return;
      const inHand = { coder, outline, held, cells };
      const own =
        stamp?.kind === 'excerpt'
          ? await stepsOfExcerptRow(inHand, stamp, copies.has(row))
          : await stepsOfNewRow(inHand, part);
      for (const step of own) steps.push([row, step]);
    });
    await tally.attempt(row, async () => {
      if (!isMarkedRead(cells)) return;
      if (part && part.part < part.parts) return void markedEarly.set(held.comment, row);
      finished.add(held.comment);
      steps.push([row, await stepOfReading(context, held, part)]);
    });
  }
  for (const [comment, row] of markedEarly)
    if (!finished.has(comment))
      tally.skip(row, 'This part is marked as read, but the last is not, so the comment is unread.');

  await coder.save((excerpts, edit) => {
    const review = new ReviewWriter(edit);
    tally.take({ excerpts, review }, coder.by, steps);
    for (const row of rows) if (!tally.isSkipped(row)) review.noteTaken(digestOfRow(row));
  });
}

/** A relative `file` is resolved against the workspace's folder. Each person's rows are one transaction. */
export async function codeFrom(
  context: Context,
  file: string,
  options: CodeFromOptions = {},
): Promise<CodeFromResult> {
  const { layout, environment } = context;
  const { signal = new AbortController().signal, restore = false } = options;
  const { rows, addedColumns, otherSheets, damage } = await readCodedRows({
    path: resolve(layout.root, file),
    name: file,
    signal,
  });
  const tally = new Tally(rows, restore);
  const named = options.as === undefined ? undefined : personOf(environment, options.as);
  const byPerson = new Map<string, CodedRow[]>();
  // A row that was inserted in a share has no reader of its own.
  const readers = new Set(rows.flatMap(({ cells }) => cells.reader || []));
  for (const row of rows.filter(isTouched)) {
    const person = await tally.attempt(row, () => {
      const reader = named ?? (row.cells.reader || (readers.size > 1 ? '' : [...readers][0]));
      if (reader === '') throw badRow('The row has no reader, and the sheet has several.', 'Name one.');
      return personOf(environment, reader);
    });
    if (person && !byPerson.get(person)?.push(row)) byPerson.set(person, [row]);
  }
  const copies = copiesIn(rows);
  for (const [as, own] of byPerson)
    await withCoder(context, { ...options, as }, (coder) =>
      takeRows(context, coder, own, copies, tally, signal),
    );
  return {
    rows: rows.length,
    by: [...byPerson.keys()],
    ...tally.result(),
    addedColumns,
    otherSheets,
    damage: damage ?? null,
  };
}
