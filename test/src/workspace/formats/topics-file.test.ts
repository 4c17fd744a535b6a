import { existsSync, readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { addTopics, readOutline } from '../../../../src/workspace/formats/topics-file.ts';
import { Layout } from '../../../../src/workspace/paths/layout.ts';
import { scratchFolder, writeFile } from '../../../support/scratch.ts';

function withOutline(content: string | Uint8Array) {
  const layout = new Layout(scratchFolder());
  writeFile(layout.topics, content);
  return layout;
}

const refusalOf = (work: Promise<unknown>) =>
  work.then(
    () => 'It was accepted.',
    (error: Error) => error.message,
  );

const OUTLINE = `# Our outline.
topics:
  - id: fees   # asked for by the partner
    title: Café fees
    dockets: [ABC-2024-0001]
    topics:
      - id: 1.10
        title: No
        query: '"late fee" OR penalty'
        response: |
          We agree.

          Mostly.

  # The second part.
  - id: care
    title: Care
    query:
    topics: []  # none yet
`;

test('reads a tree, with each value as it was typed', async () => {
  const outline = await readOutline(withOutline(OUTLINE));
  assert.equal(
    outline.list.map(({ id, title, parent, depth }) => [id, title, parent, depth]),
    [
      ['fees', 'Café fees', null, 0],
      ['1.10', 'No', 'fees', 1],
      ['care', 'Care', null, 0],
    ],
  );
  assert.is(outline.byId.get('1.10')!.response, 'We agree.\n\nMostly.');
  assert.equal(outline.topics[1], { id: 'care', title: 'Care', topics: [] });
  assert.equal([...outline.forDocket('ABC-2024-0002').byId.keys()], ['care']);
  assert.is(outline.forDocket('ABC-2024-0001').list.length, 3);
  assert.equal(outline.warnings, []);
});

test('reads the file as any editor saves it', async () => {
  const { topics } = await readOutline(withOutline(OUTLINE));
  for (const saved of [
    `\ufeff${OUTLINE}`,
    OUTLINE.replaceAll('\n', '\r\n'),
    OUTLINE.replaceAll('\n', '\r'),
    Buffer.from(`\ufeff${OUTLINE}`, 'utf16le'),
    Buffer.from(OUTLINE, 'latin1'),
  ])
    assert.equal((await readOutline(withOutline(saved))).topics, topics);
});

test('no file, and a file with no topics, are an empty outline', async () => {
  for (const layout of [new Layout(scratchFolder()), ...['', '# Soon.\n', 'topics:\n'].map(withOutline)])
    assert.equal((await readOutline(layout)).list, []);
});

test('a mistake gives its line and its remedy', async () => {
  const cases: [string, RegExp][] = [
    [
      '  - id: A\n    title: B',
      /line 4: The id A is already used on line 2\.\nGive each topic its own id\.$/,
    ],
    ['    querry: fee', /line 4: There is no key "querry" here\.\nDid you mean "query"\?$/],
    ['    query: [fee, cost]', /line 4: The query must be text, and is a list\.\nJoin alternatives with OR/],
    [
      '    query: "late fee" OR cost',
      /line 4: This is not valid YAML.*\nPut the whole value in single quotes/,
    ],
    ['    response: We say: no', /line 4: This is not valid YAML.*\nPut the whole value in single quotes/],
    ['    query: !fee cost', /line 4: .*\nPut the whole value in single quotes/],
    ['    query: *fee', /line 4: .*\nPut the whole value in single quotes/],
    ['    query: NOT fee', /line 4: The query only says what to leave out\./],
    [`    query: ${'fee '.repeat(5001)}`, /line 4: The query has more than 5,000 words\./],
    ['\tquery: fee', /line 4: .*\nIndent with spaces/],
    ['    query:\u00a0fee', /line 4: .*\nUse ordinary spaces/],
    ['    title: Again', /line 4: .*\nRemove one of the two/],
    ['  - title: Late fees', /line 4: This topic has no id\.\nAdd "id: late-fees"\./],
    ['  - id: b', /line 4: The topic b has no title\./],
    ['  - id: late fees\n    title: B', /line 4: "late fees" cannot be an id\.\n.*Try late-fees\./],
    ['  - Late fees', /line 4: A topic must have an id and a title\./],
    ['    dockets: ABC-1, ABC-2', /line 4: "ABC-1, ABC-2" is not a docket's id\./],
    ['    topics: fees', /line 4: The topics must be a list/],
  ];
  for (const [lines, expected] of cases)
    assert.match(
      await refusalOf(readOutline(withOutline(`topics:\n  - id: a\n    title: A\n${lines}\n`))),
      expected,
    );
});

test('warns of valid YAML that may not mean what was intended', async () => {
  const text = 'topics:\n  - id: a\n    title: Question #7\n    query: "late fee"\n';
  assert.equal((await readOutline(withOutline(text))).warnings, [
    'topics.yaml, line 3: The title ends at the #, which starts a comment. To keep the rest, put it all in quotes.',
    `topics.yaml, line 4: YAML drops these quotes, so the words may stand apart. For the phrase, write '"late fee"'.`,
  ]);
});

test('a later version is refused, and left untouched', async () => {
  const text = 'themes: []\nversion: 2\n';
  const layout = withOutline(text);
  assert.match(await refusalOf(readOutline(layout)), 'topics.yaml has format version 2');
  assert.match(await refusalOf(addTopics(layout, [{ title: 'A' }])), 'topics.yaml has format version 2');
  assert.is(readFileSync(layout.topics, 'utf8'), text);
});

test("an edit only inserts lines, in the file's own line endings", async () => {
  for (const newline of ['\n', '\r\n']) {
    const layout = withOutline(OUTLINE.replaceAll('\n', newline));
    await addTopics(layout, [{ title: 'Fees', query: '"a b"' }], { parent: 'fees' });
    await addTopics(layout, [{ title: 'Deep' }], { parent: '1.10' });
    await addTopics(layout, [{ title: 'Dental' }], { parent: 'CARE' });
    await addTopics(layout, [{ id: 'z', title: '2024', dockets: ['ABC-1'] }]);
    const expected = OUTLINE.replace(
      'Mostly.\n',
      `Mostly.
        topics:
          - id: deep
            title: Deep
      - id: fees-2
        title: Fees
        query: '"a b"'
`,
    ).replace(
      ' []  # none yet\n',
      `  # none yet
      - id: dental
        title: Dental
  - id: z
    title: '2024'
    dockets: [ABC-1]
`,
    );
    assert.fixture(readFileSync(layout.topics, 'utf8'), expected.replaceAll('\n', newline));
  }
});

test('adds to an outline in any layout', async () => {
  const title = 'Q: "why" # not\n- this?';
  for (const text of [
    '',
    '# Soon.',
    '---\n',
    'topics:',
    'topics: # Soon.\n',
    'version: 1\n',
    'topics: []\nversion: 1\n',
    'topics:\n- id: a\n  title: A',
    'topics:\n- id: a\n  title: A\n  query:\n# The end.\n',
    'topics:\n    -   {id: a, title: A}\n',
    '{"topics": [{"id": "a", "title": "A"}]}',
  ]) {
    const layout = withOutline(text);
    const before = (await readOutline(layout)).list.map(({ id }) => id);
    await addTopics(layout, [{ id: 'n', title }]);
    await addTopics(layout, [{ title: 'Inner' }], { parent: before[0] ?? 'n' });
    const { list, byId } = await readOutline(layout);
    assert.equal(
      list.map(({ id }) => id),
      before.length > 0 ? ['a', 'inner', 'n'] : ['n', 'inner'],
      text,
    );
    assert.is(byId.get('n')!.title, title);
  }
});

test('a bad edit, or a dry run, changes nothing', async () => {
  const layout = withOutline(OUTLINE);
  const adding = (id: string, parent?: string) =>
    refusalOf(addTopics(layout, [{ id, title: 'A' }], { parent }));
  assert.is(await adding('Fees'), 'There is already a topic Fees.\nChoose another id.');
  assert.match(await adding('a b'), /^"a b" cannot be an id\./);
  assert.is(await adding('a', 'fess'), 'There is no topic "fess".\nDid you mean "fees"?');
  assert.is(readFileSync(layout.topics, 'utf8'), OUTLINE);

  const empty = new Layout(scratchFolder());
  assert.is((await addTopics(empty, [{ title: 'Late fees' }], { dryRun: true })).added[0]!.id, 'late-fees');
  assert.not(existsSync(empty.topics) || existsSync(empty.data));
});

test('edits made at the same time are all kept', async () => {
  const layout = new Layout(scratchFolder());
  await Promise.all([1, 2, 3].map(() => addTopics(layout, [{ title: 'Same' }])));
  assert.equal([...(await readOutline(layout)).byId.keys()], ['same', 'same-2', 'same-3']);
});

test.run();
