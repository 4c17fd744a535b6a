// `npm start`: builds the invented sample docket, searches it, takes in its coding and counts its topics.
// With arguments, as in `npm start -- search rural`, runs that one command on the sample instead.

import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const TOUR = [
  ['build', '--offline'],
  ['status'],
  ['search', '"audio-only visits"'],
  ['code', '--from', 'examples/sample/coding.csv', '--as', 'sample'],
  ['topics'],
];

const given = process.argv.slice(2);
if (given.length === 0)
  console.log('The sample docket, its comments, their writers and their coding are all invented.');

for (const args of given.length > 0 ? [given] : TOUR) {
  if (given.length === 0)
    console.log(`\n$ pipeline ${args.map((arg) => (arg.includes(' ') ? `'${arg}'` : arg)).join(' ')}`);
  // The sample is built from its own mirror, whichever one the environment names.
  const env = { ...process.env, PIPELINE_MIRROR: 'examples/sample/mirror' };
  const { status } = spawnSync(process.execPath, ['bin/pipeline.js', ...args], {
    cwd: root,
    env,
    stdio: 'inherit',
  });
  // A row is not taken again if someone has changed its excerpt since the last tour.
  const mayFail = given.length === 0 && args[0] === 'code' && status === 1;
  if (status !== 0 && !mayFail) process.exit(status ?? 1);
}

if (given.length === 0)
  console.log('\nTo read and code the sample in a browser, run: npm start -- serve --as <your name>');
