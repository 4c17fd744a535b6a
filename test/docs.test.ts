// Checks that what the manual shows is true: its links resolve, its commands run, and its code compiles.

import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { packageFile } from '../src/package-files.ts';
import { builtDocket } from './src/query/export/docket.ts';
import { commentId, DOCKET, QuickRig } from './support/rig.ts';
import { scratchFolder, writeFile } from './support/scratch.ts';
import { duckdb } from './support/spreadsheets.ts';

const MANUAL = readdirSync(packageFile('docs'), { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name.replaceAll('\\', '/')}`);

const read = (page: string) => readFileSync(packageFile(page), 'utf8');
const proseOf = (page: string) => read(page).replaceAll(/^```.*?^```/gms, '');

/** Returns the page's relative links, with each path given from the root of the repository. */
const linksIn = (page: string) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
    path: path ? posix.join(posix.dirname(page), path) : page,
    anchor,
  }));

/** Names each heading as GitHub does. */
const anchorsIn = (page: string) =>
  (proseOf(page).match(/(?<=^#+ ).+/gm) ?? []).map((heading) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );

test('every relative link leads to a file, and to a heading if it names one', () => {
  const broken = ['README.md', 'CONTRIBUTING.md', 'examples/sample/README.md', ...MANUAL].flatMap((page) =>
    linksIn(page)
      .filter(
        ({ path, anchor }) => !existsSync(packageFile(path)) || (anchor && !anchorsIn(path).includes(anchor)),
      )
      .map(({ path, anchor }) => `${page} links to ${path}#${anchor}`),
  );
  assert.equal(broken, []);
});

test('the index lists every page', () => {
  const listed = linksIn('docs/README.md').map(({ path }) => path);
  assert.equal(
    MANUAL.filter((page) => !listed.includes(page)),
    ['docs/README.md'],
  );
});

test("the manual's examples of rules, config and the library type-check against the package", () => {
  const root = scratchFolder();
  writeFile(join(root, 'node_modules/.keep'), '');
  symlinkSync(packageFile(''), join(root, 'node_modules/docket-pipeline'), 'junction');
  const examples = MANUAL.filter((page) => page.startsWith('docs/reference/')).flatMap(
    (page) => read(page).match(/(?<=```ts\n)import [^]+?(?=^```)/gm) ?? [],
  );
  const mistake =
    "import { defineRule } from 'docket-pipeline';\ndefineRule({ name: 'a', version: 1, each: 'comment', inputs: ['record'], run: ({ combine }) => combine });";
  const files = [...examples, mistake].map((code, index) =>
    writeFile(join(root, `example-${index}.mts`), code),
  );
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext'];
  const { stdout } = spawnSync(
    process.execPath,
    [packageFile('node_modules/typescript/bin/tsc'), ...flags, ...files],
    { cwd: root },
  );
  assert.is(examples.length, 8);
  assert.equal(stdout.toString().match(/^\S+?(?=\()|error TS\d+/gm), [
    `example-${examples.length}.mts`,
    'error TS2339',
  ]);
});

test("the manual's DuckDB lines run", async () => {
  const { rig, workspace } = await builtDocket();
  await workspace.tag(commentId(2), ['a; b', 'key-letter']);
  await workspace.export('index');
  await workspace.export('parquet', { out: 'comments.parquet' });
  const lines = read('docs/reference/exports.md').match(/(?<=^duckdb -c ").+(?="$)/gm)!;
  assert.equal(await Promise.all(lines.map((sql) => duckdb(sql, rig.root))), [
    [
      { tag: 'a; b', comments: '1' },
      { tag: 'key-letter', comments: '1' },
    ],
    [{ docket_id: DOCKET, comments: '6', attachments: '2', read: '1' }],
  ]);
});

/** Splits a command line at its spaces, except inside quotes. */
const wordsOf = (line: string) =>
  [...line.matchAll(/'([^']*)'|"([^"]*)"|\S+/g)].map(([word, single, double]) => single ?? double ?? word);

test("the guide's commands run on the sample in order, and print what each page shows", async () => {
  const rig = new QuickRig();
  const mirror = packageFile('examples/sample/mirror');
  rig.env.PIPELINE_MIRROR = mirror;
  for (const { path } of linksIn('docs/README.md').filter(({ path }) => path.startsWith('docs/guide/'))) {
    let printed = '';
    const outline = /(?<=```yaml\n)topics:[^]+?(?=^```)/m.exec(read(path));
    if (outline) rig.write('topics.yaml', outline[0]);
    // `serve` and `watch` run until they are stopped, and the CMS docket is a real one.
    for (const line of read(path).match(/(?<=^pipeline )(?!serve|watch|.*CMS-).+/gm)!) {
      const words = wordsOf(line).map((word) => word.replace('$PIPELINE_MIRROR', mirror));
      const stdout = await rig.text(...words);
      if (line.startsWith('search')) assert.match(stdout, /DEMO-|submissions/, `${line} found nothing`);
      printed += stdout;
    }
    const shown = read(path).match(/(?<=```text\n)[^]+?(?=\n```)/g) ?? [];
    for (const line of shown.flatMap((block) => block.split('\n'))) {
      assert.ok(printed.includes(line), `${path} shows "${line}", but its commands printed:\n${printed}`);
    }
  }
  assert.is(JSON.parse(rig.read('audio-only.json')).length, 4);
});

test.run();
