// Brings one comment's folder up to date with the copies that sources offer, as `decide.ts` directs.
// Files are written first and `comment.json` last, so that after a crash the next pull sees the unfinished work.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../../cache/atomic-write.ts';
import { formatCommentFile } from '../../workspace/formats/comment-file.ts';
import type { FileProvenance } from '../../workspace/formats/provenance.ts';
import { recordChecksum } from '../../workspace/formats/record-checksum.ts';
import { isSafeFileName } from '../../workspace/paths/ids.ts';
import { COMMENT_FILE } from '../../workspace/paths/layout.ts';
import { type CommentCopy, numberInName } from '../contract/copy.ts';
import type { CommentChange } from '../contract/pull-request.ts';
import { type GapDetails, lacking } from '../save/gap-list.ts';
import type { LedgerEntry } from '../save/ledger.ts';
import { type ListedObject, seenToken } from '../save/listed-objects.ts';
import { isOfEarlier, type SuppliedComment, suppliedDigest, withdrawnBy } from '../save/merge.ts';
import { SetAside } from '../save/set-aside.ts';
import { ABSENT, hashFile, sha256Of, stampOf } from '../save/staging.ts';
import { CommentFiles } from './comment-files.ts';
import { type Decision, decideUpdate, type HeldRecord, suppliedCommentIn } from './decide.ts';
import type { DocketPull } from './docket-pull.ts';
import { parseHeldRecord } from './held-record.ts';

const EDITED: GapDetails = {
  status: 'changed',
  reason: "This record is not the source's, so it is not updated. Delete the file to get the source's.",
};

const DELETED: GapDetails = {
  status: 'missing',
  reason: 'This comment was deleted here, and no source in use has it. Build with its source to restore it.',
};

export class CommentUpdate {
  readonly docket: DocketPull;
  readonly id: string;
  readonly folder: string;
  readonly entry: LedgerEntry | undefined;
  /** The objects that the object store lists for this comment. */
  readonly objects: readonly ListedObject[];
  /** The tokens of the objects that need not be read again. */
  readonly seen: Set<string>;
  /** The stamp of each file at the end of the last update, by file name. */
  readonly stamps: Readonly<Record<string, string>>;
  /** The record that a source wrote. Undefined if `comment.json` is absent or is the user's own. */
  readonly held: SuppliedComment | undefined;
  /** Whether `comment.json` holds something that no source wrote. */
  readonly isEdited: boolean;
  /** Whether sources should offer even the copies that they offered before, as after the record was deleted or replaced. */
  readonly needsEveryCopy: boolean;
  /** Whether to ignore what the ledger remembers. True for a comment's first update in a forced pull. */
  readonly isForced: boolean;
  /** The value to save as `LedgerEntry.answered`. */
  answered: string | null;

  readonly #heldRecord: HeldRecord;
  readonly #hadGaps: boolean;
  readonly #path: string;
  readonly #stamp: string;
  /** Whether `comment.json` is another version than the last update left, as after a backup was restored. */
  readonly #wasReplaced: boolean;
  #checksum: number | null;
  #writtenStamp: string | undefined;

  constructor(docket: DocketPull, id: string) {
    const { ledger, request, startedMs } = docket.context;
    this.docket = docket;
    this.id = id;
    this.folder = request.layout.commentFolder(docket.id, id);
    this.#path = join(this.folder, COMMENT_FILE);
    this.#stamp = stampOf(this.#path);
    this.entry = ledger.entry(docket.id, id);
    this.objects = ledger.objects.of(docket.id, id);
    this.stamps = JSON.parse(this.entry?.stamps ?? '{}') as Record<string, string>;
    const bytes = this.#stamp === ABSENT ? undefined : readFileSync(this.#path);
    this.#heldRecord = bytes ? parseHeldRecord(bytes, this.#path, docket.id, id) : { kind: 'absent' };
    this.#checksum = bytes ? recordChecksum(bytes) : null;
    const isAsLeft = this.stamps[COMMENT_FILE] === this.#stamp || this.entry?.checksum === this.#checksum;
    this.#wasReplaced = bytes !== undefined && this.entry !== undefined && !isAsLeft;
    this.held = suppliedCommentIn(this.#heldRecord);
    this.isEdited = this.#heldRecord.kind === 'edited' || this.#heldRecord.kind === 'own';
    const wasEdited = docket.gaps.find(id, 'record', COMMENT_FILE) !== undefined;
    this.needsEveryCopy = this.#wasReplaced || (!this.isEdited && (!this.held || wasEdited));
    this.answered = this.needsEveryCopy ? null : (this.entry?.answered ?? null);
    this.isForced = request.force && this.entry?.visitedMs !== startedMs;
    this.#hadGaps = docket.gaps.of(id).length > 0;
    const seen =
      this.#wasReplaced || (this.needsEveryCopy && this.entry?.stamps) || this.isForced
        ? ''
        : this.entry?.seen;
    this.seen = new Set(seen ? seen.split('/') : []);
  }

  /** Returns false if the limit leaves no room for the work. A later pull will then find the work again. */
  async apply(offered: readonly CommentCopy[]): Promise<boolean> {
    const { now, rankOf } = this.docket.context;
    if (this.#wasReplaced) this.docket.noteReplacedFiles();
    const decision = decideUpdate(
      { held: this.#heldRecord, offered, rememberedWithdrawal: this.entry?.withdrawnBy ?? null },
      { docket: this.docket.id, id: this.id, now, rankOf, confirmed: this.docket.confirmations.of(this.id) },
    );
    if ('comment' in decision) return this.#carryOut(decision);
    if (decision.kind === 'keep-own') this.#reportOwnRecord();
    this.#rememberUnsupplied();
    return true;
  }

  /** Records a gap if the record is absent. Call this only for an id that `supplied.txt` lists. */
  reportIfLost(): void {
    if (stampOf(this.#path) !== ABSENT) return;
    this.docket.gaps.close(this.id, ({ topic }) => topic === 'record' || topic === 'file');
    this.docket.gaps.set(this.id, 'record', null, DELETED);
  }

  async #carryOut({ kind, comment }: Extract<Decision, { comment: unknown }>): Promise<boolean> {
    const { budget, flusher } = this.docket.context;
    const { record, provenance } = comment;
    const keepsEdit = kind === 'keep-edit';
    const recordChanged = kind === 'write' || kind === 'withdraw';
    const mustWrite = recordChanged || kind === 'write-provenance';
    const wasCounted = budget.has(this.id);
    if (recordChanged && !budget.take(this.id)) return false;

    await this.docket.context.request.noteUpdate?.(this.docket.id, this.id);
    if (kind === 'withdraw') this.docket.context.request.noteWithdrawal?.(this.docket.id, this.id);
    if (mustWrite && this.#holdsCommentBefore(comment))
      this.docket.context.request.noteReuse?.(this.docket.id, this.id, record.posted);
    if (mustWrite) this.docket.beforeWriting();
    this.#register();
    if (kind === 'withdraw') await this.#removeWithdrawnFiles();
    else if (mustWrite) this.#setAsideUndeclared(comment);
    const files = new CommentFiles(this, provenance, { mayReplace: !keepsEdit });
    try {
      await files.sync();
    } finally {
      // This runs even after Ctrl-C, since a folder with no record would look like a comment with no text.
      if (mustWrite || (files.provenanceChanged && !keepsEdit)) {
        const recordSha256 = suppliedDigest(record);
        this.#write({ record, provenance: { ...provenance, recordSha256, files: files.declared } });
      }
      const hasChanged = recordChanged || files.bytesChanged;
      this.#announce(kind === 'withdraw' ? 'withdrawn' : hasChanged ? 'changed' : undefined);
      this.docket.noteAgencyChange(provenance.modified ?? record.posted);
      this.#updateGaps(comment, keepsEdit);
    }
    if (files.leftUndone) return false;
    if (!wasCounted && !recordChanged && !files.bytesChanged) budget.giveBack(this.id);
    this.#remember({
      stamps: JSON.stringify({ [COMMENT_FILE]: this.#writtenStamp ?? this.#stamp, ...files.stamps }),
      wanted: files.wanted,
      withdrawnBy: record.withdrawn ? withdrawnBy(provenance) : null,
    });
    await flusher.keepUp();
    return true;
  }

  /** Whether the held record is of another comment, which had this id first. */
  #holdsCommentBefore({ record, provenance: { earlierPosted } }: SuppliedComment): boolean {
    return earlierPosted !== undefined && isOfEarlier(this.held?.record.posted, earlierPosted, record.posted);
  }

  /** Makes the comment's folder, and adds the id to `supplied.txt` unless it is already there. */
  #register(): void {
    const { docket, entry } = this;
    if (this.#stamp === ABSENT) {
      docket.makeFolder();
      mkdirSync(this.folder, { recursive: true });
      docket.context.flusher.add(docket.context.request.layout.docketFolder(docket.id));
    }
    if (entry?.stamps || (this.held && docket.hadSuppliedIds)) return;
    if (docket.gaps.find(this.id, 'record')?.status === DELETED.status) return;
    // The next pull must check this comment, even if this update is stopped before it reaches the ledger.
    docket.context.ledger.audits.doubt(docket.id, this.id);
    docket.suppliedIds.add(this.id);
    docket.context.flusher.add(docket.suppliedIds.path);
  }

  #heldFiles(): [string, FileProvenance][] {
    // Without a record, a file is taken for the comment's, and not the user's, if it is named like a
    // published file.
    const published = (): [string, FileProvenance][] =>
      readdirSync(this.folder).flatMap((name) => (numberInName(name) === undefined ? [] : [[name, {}]]));
    const files = this.held ? Object.entries(this.held.provenance.files ?? {}) : published();
    return files.filter(([name]) => this.#isPresent(name));
  }

  #isPresent(file: string): boolean {
    return isSafeFileName(file) && existsSync(join(this.folder, file));
  }

  /** Whatever the user wrote or changed is set aside, even if the config says to delete. */
  async #removeWithdrawnFiles(): Promise<void> {
    const { request, flusher } = this.docket.context;
    const aside = new SetAside(request.layout, this.docket.id, this.id);
    const deleting = request.config.withdrawn === 'delete';
    if (deleting && this.held) aside.deleteEarlierFiles();
    for (const [name, { supplied }] of this.#heldFiles()) {
      const path = join(this.folder, name);
      if (deleting && supplied?.sha256 === (await hashFile(path, request.signal))) rmSync(path);
      else flusher.add(aside.move(name));
    }
    if (this.isEdited || (this.held && !deleting)) flusher.add(aside.copy(COMMENT_FILE));
  }

  #setAsideUndeclared({ provenance }: SuppliedComment): void {
    const { request, flusher } = this.docket.context;
    const aside = new SetAside(request.layout, this.docket.id, this.id);
    // If the record was deleted or replaced, the ledger may still know which files it declared.
    const declared = new Set([
      ...(this.held ? this.#heldFiles().map(([name]) => name) : []),
      ...Object.keys(this.stamps).filter((name) => this.#isPresent(name)),
    ]);
    for (const name of declared) if (!provenance.files?.[name]) flusher.add(aside.move(name));
  }

  #write({ record, provenance }: SuppliedComment): void {
    const { request, flusher } = this.docket.context;
    const content = formatCommentFile({ record, provenance });
    writeAtomically(this.#path, content);
    this.#writtenStamp = stampOf(this.#path);
    this.#checksum = recordChecksum(content);
    request.noteWrite(this.#path, sha256Of(content));
    flusher.add(this.#path);
    flusher.add(this.folder);
  }

  #announce(change: CommentChange | undefined): void {
    const isNew = this.#stamp === ABSENT;
    if (isNew) this.docket.noteChange(this.id, 'added');
    if (change === 'withdrawn' || (change && !isNew)) this.docket.noteChange(this.id, change);
  }

  #updateGaps({ provenance }: SuppliedComment, keepsEdit: boolean): void {
    const { gaps, context } = this.docket;
    gaps.close(this.id, ({ topic, file, status }) => {
      if (topic === 'file') return !provenance.files?.[file ?? ''];
      if (topic === 'record' || status === 'missing') return true;
      // With the agency's current record held, an archive's failure to supply it no longer matters.
      return context.rankOf(topic) === 'archive' && context.rankOf(provenance.source) === 'live';
    });
    if (keepsEdit) gaps.set(this.id, 'record', COMMENT_FILE, EDITED);
    else if (provenance.lacks) gaps.set(this.id, 'record', null, lacking(provenance.lacks));
  }

  #reportOwnRecord(): void {
    if (!this.entry?.stamps) this.docket.suppliedIds.add(this.id);
    this.docket.gaps.close(this.id, ({ topic }) => topic === 'record');
    this.docket.gaps.set(this.id, 'record', COMMENT_FILE, EDITED);
  }

  #rememberUnsupplied(): void {
    const { entry } = this;
    const stamps = this.isEdited || entry?.stamps ? JSON.stringify({ [COMMENT_FILE]: this.#stamp }) : null;
    this.#remember({ stamps, wanted: 0, withdrawnBy: entry?.withdrawnBy ?? null });
  }

  #remember(facts: Pick<LedgerEntry, 'stamps' | 'wanted' | 'withdrawnBy'>): void {
    const { ledger, startedMs } = this.docket.context;
    const current = this.objects.map(seenToken).filter((token) => this.seen.has(token));
    const seen = (this.objects.length > 0 ? current : [...this.seen]).join('/');
    if (this.#checksum !== null) this.docket.unfetched.delete(this.id);
    const troubled = Number(this.#hadGaps || this.docket.gaps.of(this.id).length > 0);
    ledger.save(this.docket.id, this.id, {
      ...facts,
      checksum: this.#checksum,
      seen,
      troubled,
      answered: this.answered,
      visitedMs: startedMs,
    });
  }
}
