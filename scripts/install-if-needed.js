// Lets `npm start` and `npm test` be the first command run in a fresh clone.

import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const root = new URL('..', import.meta.url);
const packagesIn = (path) => JSON.parse(readFileSync(new URL(path, root), 'utf8')).packages;

function isInstalled() {
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(new URL(record, root))) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional, devOptional }]) =>
      path === '' || optional || devOptional || installed[path]?.version === version,
  );
}

if (!isInstalled()) {
  console.error('Installing dependencies. SQLite may have to compile, which takes a few minutes.');
  const { status } = spawnSync('npm ci --include=dev', { cwd: root, shell: true, stdio: ['ignore', 2, 2] });
  process.exit(status ?? 1);
}
