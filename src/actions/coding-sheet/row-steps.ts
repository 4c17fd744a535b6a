// Works out the steps that a row's cells ask for. It reads the comment, and throws if the row does not fit it.

import { findQuote } from '../../../rules/topics/find-quote.ts';
import type { Outline } from '../../../rules/topics/topic.ts';
import { wordsDigest } from '../../../rules/topics/words.ts';
import { type ExcerptStamp, isAsExported, type PartStamp } from '../../query/export/coding/row-stamp.ts';
import { BETWEEN_PASSAGES } from '../../query/export/coding/share-sheet.ts';
import { parseChecksum } from '../../query/export/table/row-checksum.ts';
import { parseVersion } from '../../query/review/to-read.ts';
import { suggestionWithKey } from '../../query/topics/suggestion-key.ts';
import type { HeldComment } from '../../workspace/targets/targets.ts';
import type { PassageChoice } from '../coding/choose-passage.ts';
import type { Coder } from '../coding/coder.ts';
import type { CodedRow } from './coded-rows.ts';
import { badRow, decisionIn, editedCells, positionIn } from './row-meaning.ts';
import { editStep, putStep, removeStep, type Step } from './steps.ts';

export interface RowInHand {
  readonly coder: Coder;
  readonly outline: Outline;
  readonly held: HeldComment;
  readonly cells: CodedRow['cells'];
}

/** A cell may have a topic's id or its title, or several topics with semicolons or commas between them. */
async function topicsIn({ coder, outline, held, cells: { topic: cell = '' } }: RowInHand): Promise<string[]> {
  const idOf = (name: string): string => {
    const titled = outline.list.filter(({ title }) => title.toLowerCase() === name.toLowerCase());
    return !outline.byId.has(name) && titled.length === 1 ? titled[0]!.id : name;
  };
  const names = outline.byId.has(idOf(cell))
    ? [cell]
    : cell.split(/[;,\n]/).flatMap((name) => name.trim() || []);
  if (names.length === 0)
    throw badRow(
      'The row has no topic.',
      'Give it one. To take an excerpt away, write remove under "decision".',
    );
  return Promise.all(names.map((name) => coder.topicFor(held.docket, idOf(name))));
}

/** Of a quote's repeats, the one in the row's own part of the text is meant. */
async function inPart(
  { coder, held }: RowInHand,
  quote: string,
  { start, end }: PartStamp,
): Promise<PassageChoice> {
  const places = findQuote(await coder.textOf(held), quote);
  return { quote, start: places.find((place) => place.start >= start && place.start < end)?.start ?? start };
}

/** With no quote, a row of a share stands for the text that it shows, and any other row for the whole comment. */
async function passagesIn(row: RowInHand, stamp: PartStamp | undefined): Promise<PassageChoice[]> {
  const { quote, text } = row.cells;
  if (!stamp) return [quote ? { quote } : {}];
  if (quote) return [await inPart(row, quote, stamp)];
  const { words, letter } = parseVersion(stamp.version);
  if (stamp.parts === 1 && letter === null && words === wordsDigest(await row.coder.textOf(row.held)))
    return [{}];
  if (!text) throw badRow('The row has neither a quote nor its text.', 'Give a quote.');
  const passages = text.replaceAll('\r\n', '\n').split(BETWEEN_PASSAGES);
  return Promise.all(
    passages.filter((passage) => /[\p{L}\p{N}]/u.test(passage)).map((passage) => inPart(row, passage, stamp)),
  );
}

/** For a row that a person typed, or filled in on a share. */
export async function stepsOfNewRow(row: RowInHand, stamp: PartStamp | undefined): Promise<Step[]> {
  const { coder, held, cells } = row;
  if (cells.suggested)
    throw badRow(
      'The row was exported, and has lost its row_checksum.',
      'To take it as a new excerpt, clear its "suggested" too.',
    );
  const decision = decisionIn(cells);
  if (decision === 'remove')
    throw badRow('Only a row that was exported can be removed.', 'Use pipeline code with --remove.');
  const exported = parseChecksum(cells.checksum ?? '');
  // In an export of comments, the note that was there is about the comment.
  const note = exported && isAsExported(cells.note ?? '', exported.note) ? undefined : cells.note;
  const judgment = {
    kind: decision === 'reject' ? 'rejected' : 'coded',
    position: positionIn(cells),
    note,
  } as const;
  const steps: Step[] = [];
  for (const topic of await topicsIn(row)) {
    for (const passage of await passagesIn(row, stamp))
      steps.push(putStep((await coder.prepare(held, topic, { ...passage, ...judgment })).excerpt));
  }
  return steps;
}

/** Returns where the exported passage now lies. Failing that, it is looked for by the row's quote. */
async function exportedPassage(
  { coder, held, cells }: RowInHand,
  key: string,
): Promise<[HeldComment, PassageChoice]> {
  const stored = coder.stored.withKey(key);
  const placed = stored && (await coder.placeAgain(stored));
  if (placed?.state === 'placed')
    return [placed, placed.anchor ? { start: placed.start!, end: placed.end! } : {}];
  const { start, end, words } = suggestionWithKey(key) ?? {};
  if (words === wordsDigest((await coder.textOf(held)).text.slice(start, end))) return [held, { start, end }];
  if (cells.quote) return [held, { quote: cells.quote, start }];
  throw badRow('The passage can no longer be found.', 'Give a quote.');
}

/** For a row of `--by excerpt`. A copy of a row adds an excerpt, and leaves the first as it is. */
export async function stepsOfExcerptRow(
  row: RowInHand,
  stamp: ExcerptStamp,
  isCopy: boolean,
): Promise<Step[]> {
  const { coder, held, cells } = row;
  const [edited, decision] = [editedCells(cells, stamp), decisionIn(cells)];
  const stored = coder.stored.withKey(stamp.key);
  const named = stored ?? suggestionWithKey(stamp.key);
  const isSuggestion = stored ? stored.kind === 'suggested' : named !== undefined;
  const by = named?.by ?? cells.by ?? coder.by;
  const isOwn = !isSuggestion && by === coder.by;
  const isRefused = decision === 'reject' || decision === 'remove';
  if (isRefused && isOwn && cells.codedOn)
    throw badRow(
      `The excerpt was coded on ${cells.codedOn}, and would be removed from every copy of the form letter.`,
      'To do that, clear the row\'s "codedOn".',
    );
  if (isRefused && isOwn) return [removeStep(stamp)];
  if (isRefused && !isSuggestion)
    throw badRow(
      `The excerpt is ${by}'s, and only they can remove it.`,
      'If this sheet is theirs, name them with --as.',
    );

  const isEdit = isOwn && !isCopy;
  const [topic = named?.topic, ...others] = edited.includes('topic') || !named ? await topicsIn(row) : [];
  const position = cells.position === undefined ? named?.position : (positionIn(cells) ?? null);
  const note = edited.includes('note') || isEdit ? cells.note || null : undefined;
  const values = { topic, position, note };
  const edit = Object.fromEntries(
    Object.entries(values).filter(([name]) => edited.some((cell) => cell === name)),
  );
  // A lost excerpt has no place, and can still be edited.
  if (isEdit && stored && !edited.includes('quote') && others.length === 0) return [editStep(stamp, edit)];

  const [on, passage] = edited.includes('quote')
    ? [held, { quote: cells.quote || undefined, start: named?.start ?? undefined }]
    : await exportedPassage(row, stamp.key);
  const steps: Step[] = [];
  for (const id of [topic!, ...others]) {
    const { excerpt } = await coder.prepare(on, await coder.topicFor(on.docket, id), {
      ...passage,
      ...(isRefused ? { kind: 'rejected' } : { position }),
      note,
      suggestedBy: isSuggestion && id === named?.topic ? by : null,
    });
    steps.push(isEdit && id === topic ? editStep(stamp, edit, excerpt) : putStep(excerpt));
  }
  return steps;
}
