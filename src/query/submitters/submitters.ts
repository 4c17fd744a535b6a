// Knows who each comment is from, and which names are one submitter. Counts, the `--submitter` filter and the
// list of organizations all ask here, so they cannot disagree.

import { looksLikeOrganization } from '../../../rules/names/kinds.ts';
import { isOrganizationOnRecord } from '../../../rules/names/sender.ts';
import { shortNamesOf, spellingOf } from '../../../rules/names/spelling.ts';
import type { CodingReader } from '../../stores/bib/coding.ts';
import { type NameCorrections, readNameCorrections } from '../../stores/bib/name-corrections.ts';
import type { CommentColumns } from '../../stores/index/columns/comment-columns.ts';
import type { CommentRef, FoundComment, IndexReader } from '../../stores/index/index-reader.ts';
import type { Layout } from '../../workspace/paths/layout.ts';

export interface NameSources {
  readonly layout: Layout;
  readonly index: IndexReader;
  readonly coding: CodingReader;
}

/** What the methods of `Submitters` say of some comments, in the order of their positions. */
export interface Senders {
  readonly names: readonly (string | null)[];
  readonly identities: readonly (string | null)[];
  readonly isOrganization: readonly boolean[];
  /** Returns the kind that a user gave to the comment's spelling of the name. */
  readonly givenKindAt: (at: number) => string | undefined;
}

const placeOf = ({ docket, comment }: CommentRef): string => `${docket}/${comment}`;

/** Yields the comments with these ids of the index. Withdrawn ones are left out. */
export async function* detailsOf(
  index: IndexReader,
  ids: ArrayLike<number>,
): AsyncGenerator<Map<number, FoundComment>> {
  for await (const batch of index.summaries(Uint32Array.from(ids)))
    yield await index.comments(batch.map(({ id }) => id));
}

export class Submitters {
  readonly corrections: NameCorrections;
  readonly #corrected: ReadonlyMap<string, string>;
  readonly #accepted: ReadonlySet<string>;
  /** By the index's id, the comments whose submitter was corrected. */
  readonly #correctedById = new Map<
    number,
    { readonly name: string | null; readonly isOrganization: boolean }
  >();
  #shortNames: ReadonlyMap<string, string> = new Map();

  private constructor(corrections: NameCorrections, corrected: ReturnType<CodingReader['submitters']>) {
    this.corrections = corrections;
    this.#corrected = new Map(corrected.map((row) => [placeOf(row), row.submitter]));
    this.#accepted = new Set(corrections.accepted);
  }

  /** Reads every docket, so that a name means the same whatever the filters are. `among` reads only those ids. */
  static async read({ layout, index, coding }: NameSources, among?: Uint32Array): Promise<Submitters> {
    const corrected = coding.submitters();
    const submitters = new Submitters(readNameCorrections(layout), corrected);
    const correctedById = submitters.#correctedById;
    for await (const batch of detailsOf(index, (await index.setOfNamed(corrected)).ascending())) {
      for (const [id, found] of batch)
        correctedById.set(id, {
          name: submitters.nameOf(found),
          isOrganization: submitters.isFromOrganization(found),
        });
    }
    const ids = among ?? index.setOf().complement().ascending();
    const onRecord = await index.columnsOf(ids).read('organization');
    const names = new Set<string>();
    for (let at = 0; at < ids.length; at++) {
      const correction = correctedById.get(ids[at]!);
      const name = correction ? correction.isOrganization && correction.name : onRecord[at];
      if (name) names.add(name);
    }
    const spellings = Array.from(names, spellingOf);
    const keys = new Set(spellings.map(({ key }) => key));
    // "Ann Lee" is short for "Ann Lee LLC" only if some record gives that as an organization's name.
    submitters.#shortNames = new Map(
      [...shortNamesOf(spellings)].filter(([short]) => !short.includes(' ') || keys.has(short)),
    );
    return submitters;
  }

  /** Answers for many comments at once, without reading their records. */
  async of(columns: CommentColumns): Promise<Senders> {
    const { corrections } = this;
    const { digestStarts } = corrections;
    const names = (await columns.read('submitter')).slice();
    const keys = (await columns.read('submitterKey')).slice();
    const isOrganization = (await columns.read('organization')).map((name) => name !== null);
    const starts = digestStarts.size > 0 ? await columns.read('keyDigestStart') : undefined;
    const mayBeDecided = new Uint8Array(names.length);
    const identities = keys.map((keyOnRecord, at) => {
      const correction = this.#correctedById.size > 0 && this.#correctedById.get(columns.ids[at]!);
      if (correction) {
        names[at] = correction.name;
        keys[at] = correction.name && spellingOf(correction.name).key;
        isOrganization[at] = correction.isOrganization;
      }
      const key = correction ? keys[at]! : keyOnRecord;
      if (key === null) return null;
      if (starts && (correction || digestStarts.has(starts[at]!))) mayBeDecided[at] = 1;
      return mayBeDecided[at] || this.#shortNames.has(key) ? this.#identityOfKey(key) : key;
    });
    const givenKindAt = (at: number): string | undefined =>
      mayBeDecided[at] ? corrections.kindOf([keys[at]!]) : undefined;
    return { names, identities, isOrganization, givenKindAt };
  }

  /** Returns the submitter as a user corrected it, or else as the record has it. */
  nameOf(found: FoundComment): string | null {
    return (this.#corrected.size > 0 && this.#corrected.get(placeOf(found))?.trim()) || found.submitter;
  }

  isCorrected(found: FoundComment): boolean {
    return this.#corrected.has(placeOf(found));
  }

  /** Goes by this comment alone. Another comment under the same name may show that it is an organization's. */
  isFromOrganization(found: FoundComment): boolean {
    const name = this.nameOf(found);
    if (name === null) return false;
    if (name !== found.submitter) return this.#accepted.has(name) || looksLikeOrganization(name);
    return isOrganizationOnRecord(found);
  }

  /** Also true of a name that a user has given a kind, though that kind may be `individual`. */
  mayBeOrganization(found: FoundComment): boolean {
    const [name, { corrections }] = [this.nameOf(found), this];
    if (name === null || this.isFromOrganization(found)) return name !== null;
    return corrections.digestStarts.size > 0 && corrections.kindOf([spellingOf(name).key]) !== undefined;
  }

  /** Returns a value that is the same for every spelling of one submitter. It is not fit to show. */
  identityOf(name: string): string {
    return this.#identityOfKey(spellingOf(name).key);
  }

  #identityOfKey(key: string): string {
    const full = this.#shortNames.get(key) ?? key;
    return this.corrections.mergedInto(key) ?? this.corrections.mergedInto(full) ?? full;
  }
}
