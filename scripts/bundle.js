// Compiles the TypeScript sources into dist/, unless dist/ was made from the same files.

// Every command in a checkout runs this first, and `import` would load more of these modules than it needs.
const { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } =
  process.getBuiltinModule('node:fs');
const path = process.getBuiltinModule('node:path');
const { fileURLToPath } = process.getBuiltinModule('node:url');

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = path.join(root, 'dist');
const stampFile = path.join(dist, 'sources.stamp');

const SOURCES = ['graph', 'cache', 'rules', 'src', 'scripts/compile.js', 'package.json', 'package-lock.json'];

function stampOf(path) {
  const stat = statSync(path, { throwIfNoEntry: false });
  if (!stat) return '';
  if (!stat.isDirectory()) return `${stat.size} ${stat.mtimeMs}\n`;
  return readdirSync(path).reduce((stamp, name) => stamp + name + stampOf(`${path}/${name}`), '');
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
  const stamp = SOURCES.map((source) => stampOf(path.join(root, source))).join('');
  if (stamp === bundledStamp()) return;
  const files = await (await import('./compile.js')).compile(root);
  mkdirSync(path.join(dist, 'assets'), { recursive: true });
  for (const file of files) replaceFile(file.path, file.contents);
  replaceFile(stampFile, stamp);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await bundleIfStale();
