// Makes people's edits to excerpts. It reads the comments first, and then saves any number of edits in one transaction.

import { randomBytes } from 'node:crypto';
import type { PlainComment } from '../../../rules/topics/comment-text.ts';
import { type Position, POSITIONS } from '../../../rules/topics/position.ts';
import type { Outline } from '../../../rules/topics/topic.ts';
import { PipelineError, usageError } from '../../errors.ts';
import { checkChoice } from '../../option-checks.ts';
import { Placer, type PresentComment } from '../../query/excerpts/placer.ts';
import { stampOf } from '../../query/excerpts/stores.ts';
import type { Readers } from '../../query/search/filters/filter.ts';
import { requestOf } from '../../query/search/filters/options.ts';
import { whileSearching } from '../../query/search/matching/searching.ts';
import type { Excerpt } from '../../query/topics/excerpt.ts';
import { Quoter } from '../../query/topics/quoter.ts';
import { type BibEdit, editBib } from '../../stores/bib/edit-bib.ts';
import { ExcerptSnapshot } from '../../stores/bib/excerpts/excerpt-snapshot.ts';
import {
  type ExcerptChange,
  ExcerptTransaction,
  withdrawnError,
} from '../../stores/bib/excerpts/excerpt-transaction.ts';
import type { StoredExcerpt } from '../../stores/bib/own-work/stored-excerpt.ts';
import { notBuiltError } from '../../stores/index/open.ts';
import type { Context } from '../../workspace/context.ts';
import type { WriterOptions } from '../../workspace/exclusively.ts';
import { readOutline, topicNamed } from '../../workspace/formats/topics-file.ts';
import { personOf } from '../../workspace/person.ts';
import type { HeldComment } from '../../workspace/targets/targets.ts';
import { choosePassage, type PassageChoice } from './choose-passage.ts';

export interface CoderOptions extends WriterOptions {
  /** Who is coding. The default is `PIPELINE_USER`, and then the system's user name. */
  readonly as?: string;
  readonly dryRun?: boolean;
}

/** A value that is left out stays as it is, and null clears it. */
export interface Judgment {
  readonly position?: Position | null;
  readonly note?: string | null;
}

export interface Prepared {
  /** Placed on the comment's present text, and ready for `ExcerptTransaction.put`. */
  readonly excerpt: StoredExcerpt;
  /** How many places in the comment have the quote, when the request did not say which was meant. */
  readonly repeats: number;
}

export function checkedJudgment({ position, note }: Judgment): Judgment {
  checkChoice('--position', position ?? undefined, POSITIONS);
  return { position, note: typeof note === 'string' ? note.trim() || null : note };
}

export class Coder {
  readonly by: string;
  readonly stored: ExcerptSnapshot;
  readonly #context: Context;
  readonly #options: CoderOptions;
  readonly #placer: Placer;
  readonly #quoter: Quoter;
  #outline: Promise<Outline> | undefined;
  #latest: PresentComment | undefined;

  constructor(context: Context, options: CoderOptions, readers: Readers, stamp: string) {
    this.by = personOf(context.environment, options.as);
    this.stored = new ExcerptSnapshot(context.layout);
    this.#context = context;
    this.#options = options;
    this.#placer = new Placer(readers, stamp, this.stored);
    this.#quoter = new Quoter(readers);
  }

  /** Returns a topic's id as the outline has it. Throws unless the topic applies to the docket. */
  async topicFor(docket: string, typed: string): Promise<string> {
    const outline = await (this.#outline ??= readOutline(this.#context.layout));
    const { id } = topicNamed(outline, typed);
    if (outline.forDocket(docket).byId.has(id)) return id;
    throw usageError(
      `The topic ${id} does not apply to ${docket}.`,
      'Add the docket to its "dockets" in topics.yaml.',
    );
  }

  /** Throws if the comment is withdrawn, or if no build has read it. */
  async textOf(held: HeldComment): Promise<PlainComment> {
    const { text, isWithdrawn } = await this.#present(held);
    if (text) return text;
    if (isWithdrawn) throw withdrawnError(held.comment);
    const cause = `${held.comment} is held, but no build has read it yet.`;
    throw new PipelineError('unbuilt-comment', cause, 'If no build is under way, run: pipeline build');
  }

  /** `topic` is an id from `topicFor`. The excerpt is this coder's, unless `request.by` names another person. */
  async prepare(
    held: HeldComment,
    topic: string,
    request: PassageChoice & Judgment & Partial<Pick<StoredExcerpt, 'kind' | 'by' | 'suggestedBy'>>,
  ): Promise<Prepared> {
    const { kind = 'coded', by = this.by, suggestedBy = null } = request;
    const { position = null, note = null } = checkedJudgment(request);
    const { place, repeats } = await choosePassage(held.comment, await this.textOf(held), request);
    const decided = {
      key: randomBytes(8).toString('hex'),
      topic,
      kind,
      position,
      note,
      by,
      at: null,
      suggestedBy,
    };
    return { excerpt: await this.#placer.placeAt(decided, await this.#present(held), place), repeats };
  }

  /** Returns a stored excerpt as it lies on the comment's present text. */
  async placeAgain(excerpt: StoredExcerpt): Promise<StoredExcerpt> {
    return this.#placer.placeAgain(excerpt, await this.#present(excerpt));
  }

  /** Keeps all that `work` does, or nothing if it throws. */
  async save<T>(work: (excerpts: ExcerptTransaction, edit: BibEdit) => T): Promise<T> {
    // An open snapshot would keep the edit from reaching the main file.
    this.stored.release();
    const saved = await editBib(this.#context.layout, { ...this.#options, by: this.by }, (edit) => {
      const excerpts = new ExcerptTransaction(edit, this.#placer.placed);
      const result = work(excerpts, edit);
      excerpts.finish();
      return { result };
    });
    if (!saved) throw notBuiltError('bibliography');
    return saved.result;
  }

  /** Returns an excerpt as it is after a change, or as it was before its removal. */
  async quote({ before, after }: ExcerptChange): Promise<Excerpt> {
    const excerpt = await this.placeAgain((after ?? before)!);
    return this.#quoter.quoteStored(excerpt, this.#placer.holderCountOf(excerpt));
  }

  async #present({ docket, comment }: HeldComment): Promise<PresentComment> {
    if (this.#latest?.docket !== docket || this.#latest.comment !== comment)
      this.#latest = await this.#placer.read(docket, comment);
    return this.#latest;
  }
}

export function withCoder<T>(
  context: Context,
  options: CoderOptions,
  work: (coder: Coder) => Promise<T>,
): Promise<T> {
  return whileSearching(context, requestOf({}).filters, async (readers) => {
    const coder = new Coder(context, options, readers, await stampOf(readers));
    try {
      return await work(coder);
    } finally {
      coder.stored.close();
    }
  });
}
