// Knows who each comment is from, and which names are one submitter. Counts, the `--submitter` filter and the
// list of organizations all ask here, so they cannot disagree.

import { isMassMailingSample } from '../../../rules/submissions.ts';
import { namesOrganization } from '../../../rules/submitter.ts';
import type { CodingReader } from '../../stores/bib/coding.ts';
import { type NameCorrections, readNameCorrections } from '../../stores/bib/name-corrections.ts';
import type { CommentRef, FoundComment, IndexReader } from '../../stores/index/index-reader.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import { looksLikeOrganization } from './kinds.ts';
import { LEGAL_FORMS, shortNamesOf, spellingOf } from './spelling.ts';

export interface NameSources {
  readonly layout: Layout;
  readonly index: IndexReader;
  readonly coding: CodingReader;
}

// Only a name of three words, or one with a legal form, can have a short name. This spares reading most people's.
const MAY_HAVE_SHORT_NAME = [' % % % ', ...Array.from(LEGAL_FORMS.keys(), (form) => `% ${form} `)]
  .map((pattern) => `affiliations LIKE '${pattern}'`)
  .join(' OR ');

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
  #shortNames: ReadonlyMap<string, string> = new Map();

  private constructor(corrections: NameCorrections, corrected: ReturnType<CodingReader['submitters']>) {
    this.corrections = corrections;
    this.#corrected = new Map(corrected.map((row) => [placeOf(row), row.submitter]));
    this.#accepted = new Set(corrections.accepted);
  }

  /** Reads every docket, so that a name means the same whatever the filters are. `among` reads only those ids. */
  static async read({ layout, index, coding }: NameSources, among?: ArrayLike<number>): Promise<Submitters> {
    const { backend } = index;
    const corrected = coding.submitters();
    const submitters = new Submitters(readNameCorrections(layout), corrected);
    const names = new Set<string>();
    async function addOrganizations(ids: ArrayLike<number>): Promise<void> {
      for await (const batch of detailsOf(index, ids)) {
        for (const found of batch.values())
          if (!found.document && submitters.isFromOrganization(found)) names.add(submitters.nameOf(found)!);
      }
    }
    await addOrganizations(
      among ?? (await backend.ids(`comments WHERE affiliations <> '  ' AND (${MAY_HAVE_SHORT_NAME})`)),
    );
    if (!among) await addOrganizations((await index.setOfNamed(corrected)).ascending());
    const shortNames = shortNamesOf(Array.from(names, spellingOf));
    // "Ann Lee" is short for "Ann Lee LLC" only if some record gives that as an organization's name.
    const twoWords = [...shortNames.keys()]
      .filter((short) => short.includes(' '))
      .map((short) => ` ${short} `);
    if (!among && twoWords.length > 0)
      await addOrganizations(
        await backend.ids(`comments WHERE ${backend.dialect.among('affiliations')}`, twoWords),
      );
    const keys = new Set(Array.from(names, (name) => spellingOf(name).key));
    submitters.#shortNames = new Map(
      [...shortNames].filter(([short]) => !short.includes(' ') || keys.has(short)),
    );
    return submitters;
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
    return namesOrganization(found) || (found.affiliations.includes(name) && looksLikeOrganization(name));
  }

  /** Also true of a name that a user has given a kind, though that kind may be `individual`. */
  mayBeOrganization(found: FoundComment): boolean {
    const [name, { corrections }] = [this.nameOf(found), this];
    if (name === null || this.isFromOrganization(found)) return name !== null;
    return corrections.hasKinds && corrections.kindOf([spellingOf(name).key]) !== undefined;
  }

  /** Returns a value that is the same for every spelling of one submitter. It is not fit to show. */
  identityOf(name: string): string {
    const { key } = spellingOf(name);
    const full = this.#shortNames.get(key) ?? key;
    return this.corrections.mergedInto(key) ?? this.corrections.mergedInto(full) ?? full;
  }

  /** Returns false if the comment is one person's copy, or the agency's sample, of what many people sent. */
  speaksForAll(found: FoundComment): boolean {
    return this.isFromOrganization(found) && !isMassMailingSample(found);
  }
}
