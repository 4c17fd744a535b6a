// Counts, folding and organizations come from columns. Through a seeded history of edits, packed or not, they must
// equal a plain computation.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Writer } from '../../../../bench/form-letters.ts';
import { signatureOf } from '../../../../rules/groups.ts';
import { spellingOf } from '../../../../rules/names/spelling.ts';
import { whileSearching } from '../../../../src/query/search/matching/searching.ts';
import { organizationsAmong } from '../../../../src/query/submitters/organizations.ts';
import { Submitters } from '../../../../src/query/submitters/submitters.ts';
import { NOTE_TITLES } from '../../../../src/stores/bib/coding.ts';
import { editBib } from '../../../../src/stores/bib/edit-bib.ts';
import { mergeNames, readNameCorrections, splitNames } from '../../../../src/stores/bib/name-corrections.ts';
import { tagComment } from '../../../../src/stores/bib/tagging.ts';
import { groups } from '../../../../src/stores/groups/kind.ts';
import { SHARD_SIZE } from '../../../../src/stores/index/columns/shards.ts';
import { addPendingWithdrawal } from '../../../../src/workspace/formats/pending-withdrawals.ts';
import { DOCKET, indexChange, inputsOf, type Invented, refOf } from '../../stores/rig.ts';
import {
  gathered,
  isOrganization,
  type Plain,
  PLAIN_FIELDS,
  PlainCounts,
  submissionsIn,
} from './plain-counts.ts';
import type { RigWith, SearchRig } from './rig.ts';

const ORGANIZATIONS = `Acme|Acme, Inc.|ACME INC|Ann Lee LLC|Ann Lee|RHA|Rural Health Association (RHA)|
The Rural Health Association|Café Ünion|???|Nul\uffff0 Bank`.split(/\|\n?/);
const PEOPLE = ['Ann Lee', 'ann lee', 'Bo Diaz', 'RHA', 'Cy', null];
const TITLES = [
  null,
  null,
  null,
  'Comment from Ohio Clinic Association',
  'Mass Mail Campaign: total so far (40)',
];
const LETTERS = [1, 2, 3].map((seed) => new Writer(seed * 7919).prose(30));
const WORDS = ['common', 'common', 'common', ...Array.from({ length: 9 }, () => 'other')];

class History {
  readonly rig: SearchRig;
  readonly #writer: Writer;
  readonly #groups: ReturnType<typeof groups.openForWriting>;
  /** In the order in which they were indexed. */
  readonly #comments = new Map<number, Invented>();
  readonly #hidden = new Set<Invented>();

  constructor(rig: SearchRig, seed: number) {
    this.rig = rig;
    this.#writer = new Writer(seed);
    this.#groups = groups.openForWriting(rig, { warn() {} });
  }

  pick = <Item>(items: readonly Item[]) => items[this.#writer.between(0, items.length - 1)]!;

  async put(numbers: readonly number[]) {
    const comments = numbers.map((number) => this.#invent(number));
    for (const [at, number] of numbers.entries()) {
      this.#comments.delete(number);
      this.#comments.set(number, comments[at]!);
    }
    await this.rig.put(...comments);
    await this.#groups.apply(
      comments.map((comment) => {
        const signature = comment.withdrawn ? null : signatureOf(inputsOf(comment).record, [], []);
        return { ...refOf(comment), rows: { digest: '', value: { signature } } };
      }),
    );
  }

  async settle() {
    await this.rig.store.settle!();
    await this.#groups.settle();
  }

  async change() {
    const { rig, pick } = this;
    rmSync(join(rig.layout.data, 'pending-withdrawals.txt'), { force: true });
    this.#hidden.clear();
    await this.put([...new Set([1, 2, 3].map(() => this.#writer.between(0, SHARD_SIZE + 40)))]);
    const [number, removed] = pick([...this.#comments]);
    this.#comments.delete(number);
    await rig.remove(removed);
    await this.#groups.apply([refOf(removed)]);
    const live = [...this.#comments.values()].filter(({ withdrawn }) => !withdrawn);
    const [tagged, corrected, hidden] = [pick(live), pick(live), pick(live)];
    await tagComment(rig.layout, {
      docket: tagged.docket!,
      comment: tagged.id,
      tags: ['a', pick(['b', 'A'])],
    });
    const note =
      'INSERT INTO notes (item_id, title, content) SELECT item_id, ?, ? FROM origins WHERE name = ? AND docket = ?';
    rig.sql(
      note,
      NOTE_TITLES.submitter,
      pick([...ORGANIZATIONS, 'Acme Corp', 'Di']),
      corrected.id,
      corrected.docket,
    );
    const keys = [pick(ORGANIZATIONS), pick([...ORGANIZATIONS, 'Bo Diaz'])].map(
      (name) => spellingOf(name).key,
    );
    await editBib(rig.layout, {}, (edit) => pick([mergeNames, mergeNames, splitNames])(edit, keys));
    if (pick([true, false])) return;
    this.#hidden.add(hidden);
    addPendingWithdrawal(rig.layout, refOf(hidden));
  }

  /** Asks the other stores about each comment by itself. */
  plain(): Promise<Plain[]> {
    const live = [...this.#comments.values()].filter(
      (comment) => !comment.withdrawn && !this.#hidden.has(comment),
    );
    return whileSearching(this.rig, {}, async ({ coding, bib, groups: reader }) =>
      live.map((comment) => {
        const { id, docket = DOCKET, text = '', duplicates } = comment;
        const { tags, submitter: corrected } = coding.of(docket, id);
        const [added, group] = [bib.dayAdded(docket, id), reader.groupOf(docket, id)];
        const indexed = indexChange(comment).rows.value.comment!;
        return { ...indexed, docket, id, text, isCounted: duplicates! > 0, tags, corrected, added, group };
      }),
    );
  }

  close = () => this.#groups.close();

  #invent(number: number): Invented {
    const { pick } = this;
    const word = number % 40 === 0 ? 'rare' : pick(WORDS);
    return {
      // The two dockets share their comments' names.
      id: `c-${number >> 1}`,
      docket: number % 2 ? DOCKET : 'XYZ-2026-0002',
      withdrawn: this.#writer.random() < 0.05,
      text: `${pick([...LETTERS, this.#writer.prose(20)])} ${word}`,
      title: number % 2 ? pick(TITLES) : null,
      organization: pick([null, null, pick(ORGANIZATIONS)]),
      lastName: pick([...PEOPLE, `Person ${number}`]),
      duplicates: pick([0, 1, 1, 1, 7]),
      state: pick(['OH', 'Ohio', ' tx', 'Québec', 'quebec', '-', '', null]),
      category: pick(['Individual', 'individual.', 'Provider', null]),
      posted: pick(['2026-08-01T12:00:00Z', '2026-08-02T12:00:00Z', null]),
      received: pick(['2026-07-30T12:00:00Z', null]),
    };
  }
}

async function checkCounts({ rig, pick }: History, all: readonly Plain[], plain: PlainCounts) {
  for (const down of PLAIN_FIELDS) {
    const across = pick([undefined, pick(PLAIN_FIELDS.filter((field) => field !== down))]);
    const query = pick([undefined, 'common', 'rare']);
    const [date, distinct] = [pick(['posted', 'received', 'added'] as const), pick([true, false])];
    Object.assign(plain, { date, distinct });
    const matching = all.filter(({ text }) => text.endsWith(query ?? ''));
    const options = { countBy: across ? (`${down},${across}` as const) : down, date, distinct };
    const { counts, columns } = await rig.search(query, options);
    assert.equal({ counts, columns }, plain.count(matching, down, across), JSON.stringify([query, options]));

    const value = pick(counts!).value ?? '';
    const isInRow = (comment: Plain) =>
      plain.sharesOf(down, comment).some(({ key, isRest }) => !isRest && key === plain.keyOf(down, value));
    const { comments } = await rig.search(query, { where: [`${down}=${value}`], date, limit: 1 });
    assert.is(comments, matching.filter(isInRow).length, `${down}=${value}`);
  }
}

async function checkFolds({ rig, pick }: History, all: readonly Plain[]) {
  const query = pick(['common', 'rare']);
  const matching = all.filter(({ text }) => text.endsWith(query));
  const expected = Array.from(
    gathered(matching, (comment) => comment.group?.id ?? comment).values(),
    (members) => {
      const { docket, group } = members[0]!;
      const ids = members.map(({ id }) => id).sort();
      const submissions = submissionsIn(
        members.map((comment) => ({ comment, submissions: comment.submissions ?? 1 })),
      );
      const kept = ids.find((id) => id === group?.representative) ?? ids[0];
      return JSON.stringify([docket, kept, group && { comments: members.length, submissions }]);
    },
  );
  const { hits } = await rig.search(query, { distinct: true, limit: 0 });
  assert.equal(
    hits.map(({ docket, id, folded }) => JSON.stringify([docket, id, folded])).sort(),
    expected.sort(),
  );
}

async function checkOrganizations({ rig }: History, all: readonly Plain[], { identityOf }: PlainCounts) {
  const named = all.flatMap((comment) => ({ comment, name: comment.corrected ?? comment.submitter ?? '' }));
  const expected = [
    ...gathered(
      named.filter(({ name }) => name),
      ({ name }) => identityOf(name),
    ).values(),
  ]
    .filter((some) => some.some(({ comment }) => isOrganization(comment)))
    .map((some) => JSON.stringify([[...new Set(some.map(({ name }) => name))].sort(), some.length]));
  const listed = await whileSearching(rig, {}, async (searching) =>
    organizationsAmong(
      searching,
      await Submitters.read(searching),
      searching.index.setOf().complement().ascending(),
    ),
  );
  assert.equal(
    listed.map(({ variants, comments }) => JSON.stringify([variants.toSorted(), comments])).sort(),
    expected.sort(),
  );
}

export function columnsSuite(rigWith: RigWith, steps: number) {
  test('counts, folds and organizations equal a plain computation after every kind of change', async () => {
    const history = new History(await rigWith(), 20_260);
    await history.put(Array.from({ length: SHARD_SIZE + 20 }, (_, number) => number));
    history.rig.sql("INSERT OR IGNORE INTO tags (name) VALUES ('a')");
    history.rig.sql(
      "INSERT INTO item_tags (item_id, tag_id) SELECT items.id, tags.id FROM items, tags WHERE name = 'a' AND items.id % 3 = 0",
    );
    await history.settle();
    for (let step = 0; step < steps; step++) {
      await history.change();
      if (step % 2 === 0) await history.settle();
      const all = await history.plain();
      const plain = new PlainCounts(all, readNameCorrections(history.rig.layout));
      await checkCounts(history, all, plain);
      await checkFolds(history, all);
      await checkOrganizations(history, all, plain);
    }
    history.close();
  });

  test("a withdrawal takes the writer's name out of the columns at once", async () => {
    const comment = { id: 'letter', lastName: 'Zanzibar', text: 'Words.' };
    const rig = await rigWith(comment, { id: 'other', lastName: 'Kept' });
    const stored = async () =>
      JSON.stringify(
        await whileSearching(rig, {}, ({ index }) => index.backend.rows('SELECT json FROM columns')),
      );
    await rig.store.settle!();
    assert.match(await stored(), /Zanzibar/);
    await rig.put({ ...comment, withdrawn: true });
    assert.not.match(await stored(), /zanzibar/i);
    await rig.store.settle!();
    assert.not.match(await stored(), /zanzibar/i);
    assert.match(await stored(), /Kept/);
  });
}
