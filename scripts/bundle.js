// Compiles the TypeScript sources into dist/, unless dist/ was made from the same files.

import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const stampFile = join(dist, 'sources.stamp');

const ENTRY_POINTS = {
  index: 'src/index.ts',
  cli: 'src/ui/cli/main.ts',
  nx: 'src/ui/nx/plugin.ts',
  'task-process': 'src/build/processes/task-process.ts',
  'check-thread': 'cache/check-thread.ts',
};

const BROWSER_ENTRY_POINTS = ['page.ts', 'workbench.ts', 'style/page.css', 'icon.svg'];

function stampOf(path) {
  const stat = statSync(path);
  if (!stat.isDirectory()) return `${stat.size} ${stat.mtimeMs}\n`;
  return readdirSync(path).reduce((stamp, name) => stamp + name + stampOf(join(path, name)), '');
}

function bundledStamp() {
  try {
    return readFileSync(stampFile, 'utf8');
  } catch {
    return undefined;
  }
}

// Another pipeline may be starting from these files right now.
function replaceFile(path, content) {
  writeFileSync(`${path}.${process.pid}`, content);
  renameSync(`${path}.${process.pid}`, path);
}

export async function bundleIfStale() {
  const stamp = ['graph', 'cache', 'rules', 'src'].map((folder) => stampOf(join(root, folder))).join('');
  if (stamp === bundledStamp()) return;
  const { build } = await import('esbuild');
  const shared = { absWorkingDir: root, bundle: true, write: false };
  const bundles = await Promise.all([
    build({
      ...shared,
      entryPoints: ENTRY_POINTS,
      outdir: dist,
      splitting: true,
      format: 'esm',
      platform: 'node',
      target: 'node20',
      packages: 'external',
    }),
    build({
      ...shared,
      entryPoints: BROWSER_ENTRY_POINTS.map((name) => `src/ui/web/browser/${name}`),
      entryNames: '[name]',
      outdir: join(dist, 'assets'),
      loader: { '.svg': 'copy' },
      target: 'es2022',
    }),
  ]);
  mkdirSync(join(dist, 'assets'), { recursive: true });
  for (const file of bundles.flatMap(({ outputFiles }) => outputFiles)) replaceFile(file.path, file.contents);
  replaceFile(stampFile, stamp);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await bundleIfStale();
