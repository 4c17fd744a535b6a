// Keeps track of which members of a form letter hold each passage that was coded in it.

import { createHash } from 'node:crypto';
import { sentencesOf } from '../../../rules/document/sentences.ts';
import type { Anchor } from '../../../rules/topics/anchor.ts';
import type { Place, PlainComment } from '../../../rules/topics/comment-text.ts';
import { wordsIn } from '../../../rules/topics/words.ts';
import type { ExcerptSnapshot, PassageSummary } from '../../stores/bib/excerpts/excerpt-snapshot.ts';
import type { Placements, Roster, SharedPassage, Wording } from '../../stores/bib/own-work/stored-excerpt.ts';
import { type GroupRoster, type Member, rosterOf } from './group-roster.ts';
import { holdersAmong } from './holders.ts';
import type { TextStores } from './stores.ts';

const hasWord = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

function sentencesAround({ paragraphs, text }: PlainComment, { start, end }: Place): string {
  const sentences = paragraphs
    .filter((paragraph) => paragraph.start < end && paragraph.end > start)
    .flatMap(({ text: own, start: offset }) =>
      sentencesOf(own).map((sentence) => [offset + sentence.start, offset + sentence.end] as const),
    )
    .filter(([from, to]) => from < end && to > start);
  return text.slice(Math.min(start, sentences[0]?.[0] ?? start), Math.max(end, sentences.at(-1)?.[1] ?? end));
}

/** Words that the comment has twice may be the letter's in one place and the writer's in the other. */
export function wordingOf(comment: PlainComment, anchor: Anchor | null, place: Place): Wording {
  if (!anchor) {
    const parts = comment.flows.map((flow) => comment.text.slice(...flow).trim()).filter(hasWord);
    return { words: parts, sentences: parts };
  }
  const sentences = [sentencesAround(comment, place)];
  return { words: anchor.repeat ? sentences : [anchor.exact], sentences };
}

function idOf(docket: string, group: string, { words, sentences }: Wording): string {
  const keys = [words, sentences].map((parts) => parts.map((part) => wordsIn(part).map(({ key }) => key)));
  return createHash('sha256')
    .update(JSON.stringify([docket, group, keys]))
    .digest('base64url')
    .slice(0, 22);
}

export class SharedPassages {
  readonly #stores: TextStores;
  readonly #stamp: string;
  readonly #stored: ExcerptSnapshot;
  readonly #changed = new Map<string, SharedPassage>();
  readonly #rosters = new Map<string, Roster>();
  readonly #earlierRosters = new Map<string, ReadonlyMap<string, string>>();

  constructor(stores: TextStores, stamp: string, stored: ExcerptSnapshot) {
    this.#stores = stores;
    this.#stamp = stamp;
    this.#stored = stored;
  }

  /** The rows to write for all that was looked up. */
  get changes(): Pick<Placements, 'passages' | 'rosters'> {
    return { passages: [...this.#changed.values()], rosters: [...this.#rosters.values()] };
  }

  get(id: string): SharedPassage | undefined {
    return this.#changed.get(id) ?? this.#stored.passage(id);
  }

  /** Finds the members that hold a passage, and returns the passage's id. */
  async add(docket: string, group: string, wording: Wording): Promise<string> {
    const id = idOf(docket, group, wording);
    if (this.#changed.get(id)?.group === group) return id;
    const roster = await rosterOf(this.#stores, this.#stamp, docket, group);
    // It is written even if it is stored, since another edit may remove its last excerpt in the meantime.
    await this.#find(id, wording, roster, this.#stored.passage(id));
    return id;
  }

  /** Brings a stored passage up to date with its group. */
  async update({ id, docket, group, roster: digest }: PassageSummary): Promise<void> {
    let roster = await rosterOf(this.#stores, this.#stamp, docket, group);
    if (roster.digest === digest) return;
    const before = this.#stored.passage(id)!;
    // A group takes another name when its first member goes.
    for (const holder of roster.list.length === 0 ? before.withWords : []) {
      const renamed = this.#stores.groups.groupIdOf(docket, holder);
      if (renamed) roster = await rosterOf(this.#stores, this.#stamp, docket, renamed);
      if (renamed) break;
    }
    await this.#find(id, before, roster, before);
  }

  /**
   * A passage that most members hold is the letter's. Any other is part of an addition, and a few words of one writer's
   * addition may be in another's by chance, so there the whole sentences must match.
   */
  async #find(
    id: string,
    { words, sentences }: Wording,
    roster: GroupRoster,
    before?: SharedPassage,
  ): Promise<void> {
    const { docket, group, digest, list } = roster;
    this.#rosters.set(digest, roster);
    if (before?.roster === digest && before.group === group) return void this.#changed.set(id, before);
    const holders = await this.#among(roster, list, words, before?.roster, before?.withWords);
    const isPartOfAddition = 2 * holders.length <= list.length && words.join() !== sentences.join();
    const counted = isPartOfAddition
      ? await this.#among(roster, holders, sentences, before?.roster, before?.withSentences)
      : undefined;
    const [withWords, withSentences = null] = [holders, counted].map((some) =>
      some?.map(({ comment }) => comment),
    );
    this.#changed.set(id, {
      id,
      docket,
      group,
      roster: digest,
      words,
      sentences,
      withWords: withWords!,
      withSentences,
    });
  }

  /** Reads only the members that have changed since the holders were last found. */
  async #among(
    roster: GroupRoster,
    candidates: readonly Member[],
    parts: readonly string[],
    earlierRoster: string | undefined,
    earlierHolders: readonly string[] | null | undefined,
  ): Promise<readonly Member[]> {
    if (!earlierRoster || !earlierHolders) return holdersAmong(this.#stores, roster, candidates, parts);
    const earlier = this.#earlierRosters.get(earlierRoster) ?? this.#stored.rosterMembers(earlierRoster);
    this.#earlierRosters.set(earlierRoster, earlier);
    const changed = new Set(
      candidates.filter(({ comment }) => earlier.get(comment) !== roster.members.get(comment)),
    );
    const found = new Set(await holdersAmong(this.#stores, roster, [...changed], parts));
    const held = new Set(earlierHolders);
    return candidates.filter((member) =>
      changed.has(member) ? found.has(member) : held.has(member.comment),
    );
  }
}
