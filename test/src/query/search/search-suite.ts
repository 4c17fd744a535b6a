// What a search by words does, on whichever store holds the index.

import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { EXIT } from '../../../../src/errors.ts';
import type { Hit, SearchOptions } from '../../../../src/query/search/search.ts';
import { tagComment } from '../../../../src/stores/bib/tagging.ts';
import { readIndexed } from '../../../../src/stores/index/open.ts';
import { DOCKET, failureOf, idOf, indexChange, type Invented, refOf } from '../../stores/rig.ts';
import type { RigWith } from './rig.ts';

const OTHER = 'XYZ-2026-0002';
const [CLINIC, SCHOLAR, FARMER, WITHDRAWN] = [idOf(1), idOf(2), idOf(3), idOf(4)];
const OWN = 'my notes';

const COMMENTS: Invented[] = [
  {
    id: CLINIC,
    organization: 'Prairie Clinics',
    category: 'Health Care Provider - Individual',
    state: 'OH',
    received: '2026-08-02T02:00:00Z',
    posted: '2026-08-20T14:00:00Z',
    text: 'See attached.',
    files: [
      {
        title: 'Letter',
        pages: ['Telehealth matters.', 'Nothing here.', 'Section 501(r) and 42 CFR 414.1305 on telehealth.'],
      },
      { title: 'Exhibit on broadband', status: 'missing' },
    ],
  },
  {
    id: SCHOLAR,
    title: 'Comment Submitted By A. Name, Some University',
    state: 'Ohio',
    posted: '2026-08-10T14:00:00Z',
    files: [
      {
        name: 'study.docx',
        status: 'partial',
        pages: [{ number: null, text: 'Summary\n\nMethod\n\nTelehealth grew.' }],
      },
    ],
  },
  {
    id: FARMER,
    category: 'Individual',
    posted: '2026-08-15T14:00:00Z',
    text: 'A university café near me, § 12.',
  },
  { id: WITHDRAWN, withdrawn: true, title: 'Telehealth' },
  {
    id: OWN,
    docket: OTHER,
    files: [
      {
        status: 'ocr_needed',
        pages: [{ number: 2, text: 'Scanned telehealth', ocr: true, member: 'a.pdf' }],
      },
    ],
  },
];

const marked = ({ text, highlights }: Hit) => highlights.map(([start, end]) => text.slice(start, end));

export async function searchSuite(rigWith: RigWith) {
  const rig = await rigWith(...COMMENTS);

  test('a hit cites the submitter, comment, attachment and page', async () => {
    const url = `https://www.regulations.gov/comment/${CLINIC}`;
    assert.equal(await rig.search('501(r)'), {
      total: 1,
      comments: 1,
      unsearched: 3,
      query: '"501(r)"',
      notices: [],
      otherForms: { comments: 0, words: [] },
      hits: [
        {
          id: CLINIC,
          docket: DOCKET,
          collection: 'comments',
          file: 'attachment_1.pdf',
          attachmentNumber: 1,
          attachmentTitle: 'Letter',
          member: null,
          page: 3,
          paragraph: null,
          text: 'Section 501(r) and 42 CFR 414.1305 on telehealth.',
          highlights: [[8, 13]],
          matched: 'text',
          url,
          tree: DOCKET,
          branch: CLINIC,
          group: null,
          ocr: false,
          submitter: 'Prairie Clinics',
          title: null,
          received: '2026-08-01',
          posted: '2026-08-20',
          citation: `Prairie Clinics, comment ${CLINIC} (received 2026-08-01), attachment 1 "Letter" (attachment_1.pdf), p. 3, ${url}`,
        },
      ],
    });
  });

  test("a file with no pages is cited by paragraph, and a user's own comment has no link", async () => {
    assert.match(
      (await rig.search('grew')).hits[0]!.citation,
      'attachment 1 (study.docx), para. 3, https://',
    );
    const { citation, url, ocr } = (await rig.search('scanned')).hits[0]!;
    assert.equal(
      [citation, url, ocr],
      ['comment my notes, attachment 1 (attachment_1.pdf), a.pdf, p. 2', null, true],
    );
  });

  test('words are judged over the whole comment, and hits are the pages that hold one', async () => {
    const pages = async (query: string) =>
      (await rig.search(query)).hits.map(({ page }) => page ?? 0).toSorted((a, b) => a - b);
    assert.equal(await pages('prairie attached nothing'), [0, 2]);
    assert.equal(await rig.found('telehealth -broadband'), [SCHOLAR, OWN]);
    assert.equal(await rig.found('"matters nothing"'), []);
  });

  test('a comment that matches only by a name or a title gives one hit that shows it', async () => {
    const shown = async (query: string) =>
      (await rig.search(query)).hits.map((hit) => [hit.matched, hit.file, hit.text]);
    assert.equal(await shown('prairie'), [['submitter', null, 'Prairie Clinics']]);
    assert.equal(await shown('broadband'), [
      ['attachment title', 'attachment_2.pdf', 'Exhibit on broadband'],
    ]);
    assert.equal(await shown('"clinics letter"'), []);
  });

  test('what is not an operator is text', async () => {
    const cases: Record<string, string[]> = {
      '§ 414.1305': [CLINIC],
      '§': [FARMER],
      '"': [],
      '*': [],
      '-': [],
      AND: [CLINIC],
      'NEAR(': [FARMER],
      '"CAFE near': [FARMER],
      '“cafe near”': [FARMER],
      'cafe OR': [],
      'cafe OR grew university': [SCHOLAR, FARMER],
      clinic: [],
      'clinic*': [CLINIC],
    };
    for (const [query, ids] of Object.entries(cases)) assert.equal(await rig.found(query), ids, query);
  });

  test('a very long query or word is no trouble', async () => {
    const words = Array.from({ length: 1200 }, (_, number) => `w${number}`);
    assert.equal(await rig.found([...words.slice(0, 100), 'cafe'].join(' OR ')), [FARMER]);
    assert.equal(await rig.found('x'.repeat(50_000), { org: words.join(' ') }), []);
  });

  test('with no word to find, comments are listed newest first, withdrawn ones aside', async () => {
    assert.equal(
      (await rig.search(undefined)).hits.map(({ id }) => id),
      [CLINIC, FARMER, SCHOLAR, OWN],
    );
    const { total, hits } = await rig.search('-cafe -prairie', { limit: 1 });
    assert.equal([total, hits.map(({ text }) => text)], [2, ['Summary Method Telehealth grew.']]);
  });

  test('filters narrow the comments and the count of unsearched attachments', async () => {
    await tagComment(rig.layout, { docket: DOCKET, comment: SCHOLAR, tags: ['mine'] });
    rig.sql("UPDATE origins SET added = '2026-01-02T04:59:59Z' WHERE name = ?", FARMER);
    rig.sql("UPDATE origins SET added = '2026-01-02T05:00:00Z' WHERE name <> ?", FARMER);
    const cases: [SearchOptions, string[], number][] = [
      [{ docket: [OTHER] }, [OWN], 1],
      [{ docket: [DOCKET, OTHER], collection: 'comments' }, [CLINIC, SCHOLAR, FARMER, OWN], 3],
      [{ org: 'university' }, [SCHOLAR], 1],
      [{ org: 'CLINICS prairie' }, [CLINIC], 1],
      [{ org: 'univ' }, [], 0],
      [{ org: 'univ* OR clinics' }, [CLINIC, SCHOLAR], 2],
      [{ tag: ['mine', 'year:2026'] }, [SCHOLAR], 1],
      [{ tag: ['unused'] }, [], 0],
      [{ category: 'individual' }, [FARMER], 0],
      [{ category: 'health care' }, [CLINIC], 1],
      [{ state: 'oh' }, [CLINIC, SCHOLAR], 2],
      [{ hasAttachments: true }, [CLINIC, SCHOLAR, OWN], 3],
      [{ since: '2026-08-10', until: '2026-08-15' }, [SCHOLAR, FARMER], 1],
      [{ until: '2026-08-01', date: 'received' }, [CLINIC], 1],
      [{ until: '2026-01-01', date: 'added' }, [FARMER], 0],
      [{ since: '2026-01-02', date: 'added' }, [CLINIC, SCHOLAR, OWN], 3],
    ];
    for (const [options, ids, unsearched] of cases) {
      for (const query of [undefined, 'telehealth OR cafe']) {
        assert.equal(
          [await rig.found(query, options), (await rig.search(query, options)).unsearched],
          [ids, unsearched],
          JSON.stringify(options),
        );
      }
    }
  });

  test('by comment gives one hit a comment, with all its pages', async () => {
    const { total, hits } = await rig.search('telehealth', { by: 'comment' });
    assert.is(total, 3);
    assert.equal(
      hits.find(({ id }) => id === CLINIC)!.pages!.map(({ page }) => page),
      [1, 3],
    );
  });

  test('a snippet is one clean line around the place where most terms meet', async () => {
    const filler = 'Words that say little.\n'.repeat(40);
    const text = `Rural. ${filler}The \u001b[2Jrural\n\tCafé\u202e\u009b closed.\0 ${filler}`;
    const [hit] = (await (await rigWith({ id: CLINIC, text })).search('rural cafe "cafe closed"')).hits;
    assert.match(hit!.text, /^…\w.* The \[2Jrural Café closed\. Words .*…$/);
    assert.equal(marked(hit!), ['Café closed']);
    assert.ok(hit!.text.length < 300);
  });

  test('a phrase that ends in a prefix is ranked as the whole phrase is', async () => {
    const texts = [
      'prior authorization and then some other words',
      'prior authorization, prior authorization, prior authorization delays',
    ];
    const rig = await rigWith(
      ...texts.flatMap((text, at) => [at + 1, 4 - at].map((number) => ({ id: idOf(number), text }))),
    );
    const ranked = async (query: string) => (await rig.search(query)).hits.map(({ id }) => id);
    assert.equal(await ranked('"prior auth*"'), [2, 3, 1, 4].map(idOf));
    assert.equal(await ranked('"prior auth*"'), await ranked('"prior authorization"'));
  });

  test('the page that is most about the words comes first', async () => {
    const texts = ['fee and other rule things', 'fee fee fee rule', 'fee and other rule rare', 'fee rule'];
    const few = await rigWith(...texts.map((text, number) => ({ id: idOf(number), text })));
    const order = async (query: string) => (await few.search(query)).hits.map(({ id }) => Number(id.at(-1)));
    assert.equal(await order('fee'), [1, 3, 0, 2]);
    assert.equal(await order('fee OR rare'), [2, 1, 3, 0]);
  });

  test('each page of a long file is one hit, however many terms it holds', async () => {
    const pages = Array.from({ length: 70 }, (_, at) => (at % 2 ? 'fee fees rule' : 'fees'));
    const long = await rigWith({ id: CLINIC, files: [{ pages }] }, { id: FARMER, text: 'fee rule' });
    for (const [query, expected] of [
      ['fee rule', 36],
      ['fee* rule', 71],
      ['fees OR rule -absent', 71],
    ] as const) {
      const { total, hits } = await long.search(query, { limit: 0 });
      assert.equal([total, new Set(hits.map(({ citation }) => citation)).size], [expected, expected], query);
    }
  });

  test('NUL bytes, very long words and very long pages are kept exactly, and found', async () => {
    const long = `${'ж'.repeat(3000)}x`;
    const distinctWords = Array.from({ length: 30_000 }, (_, number) => `w${number}`.padEnd(38, 'x')).join(
      ' ',
    );
    const pages = [
      `one\0two \uffff0 ${long}`,
      `${distinctWords} last words`,
      `${'again '.repeat(20_000)}at last`,
    ];
    const odd = { id: CLINIC, title: 'A\0B', files: [{ pages }] };
    const held = await rigWith(odd);
    const cases: Record<string, number[]> = {
      '"one two"': [1],
      '\0': [1],
      [long]: [1],
      [long.slice(0, -1)]: [],
      [`${long.slice(0, 100)}*`]: [1],
      [`"${'w29999'.padEnd(38, 'x')} last"`]: [2],
      'w2999*': [2],
      '"again at last"': [3],
      '"last again"': [],
    };
    for (const [query, expected] of Object.entries(cases)) {
      assert.equal(
        (await held.search(query)).hits.map(({ page }) => page),
        expected,
        query.slice(0, 20),
      );
    }
    assert.ok(
      JSON.stringify(await readIndexed(held, { docket: refOf(odd).tree, comment: odd.id })) ===
        JSON.stringify(indexChange(odd).rows.value),
    );
  });

  test('a bad option is a usage error that names the remedy', async () => {
    const cases: [object, string][] = [
      [
        { since: '8/1/2026' },
        '--since cannot be "8/1/2026".\nGive a day as year-month-day: --since 2026-08-01.',
      ],
      [
        { until: '2026-02-30' },
        '--until cannot be "2026-02-30".\nGive a day as year-month-day: --until 2026-08-01.',
      ],
      [
        { since: '2026-08-02', until: '2026-08-01' },
        '--since 2026-08-02 is after --until 2026-08-01.\nGive the earlier day to --since.',
      ],
      [{ date: 'sent' }, '--date cannot be "sent".\nChoose one of: added, posted, received.'],
      [{ limit: -1 }, '--limit cannot be -1.\nGive a whole number of hits, or 0 for all.'],
      [{ offset: 1.5 }, '--offset cannot be 1.5.\nGive a whole number of hits to pass over.'],
      [
        { countBy: 'zip' },
        '--count-by cannot be "zip".\nChoose one of: category, day, docket, group, position, state, submitter, tag, topic.',
      ],
      [{ by: 'page' }, '--by cannot be "page".\nChoose one of: comment.'],
      [{ collection: 'x' }, '--collection cannot be "x".\nChoose one of: all, comments, corpus, rules.'],
      [{ org: '' }, '--org cannot be "".\nGive at least one word: --org university.'],
      [
        { docket: ['ABC-2026-001'] },
        `This workspace has no docket "ABC-2026-001".\nDid you mean "${DOCKET}"?`,
      ],
    ];
    for (const [options, message] of cases) {
      const error = await failureOf(rig.search('fee', options));
      assert.equal([error.message, error.exitCode], [message, EXIT.usage]);
    }
  });
}
