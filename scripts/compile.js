// Compiles the TypeScript sources into the files of dist/.

import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

const FOR_NODE = { platform: 'node', target: 'node20', format: 'esm', packages: 'external' };

const LIBRARY = {
  ...FOR_NODE,
  entryPoints: {
    index: 'src/index.ts',
    nx: 'src/ui/nx/plugin.ts',
    'task-process': 'src/build/processes/task-process.ts',
    'check-thread': 'cache/check-thread.ts',
    'rule-thread': 'src/build/processes/rule-thread.ts',
  },
  splitting: true,
};

const LAUNCHER = { ...FOR_NODE, entryPoints: { cli: 'src/start/launch.ts' } };

// These packages are copied into the command line's script, where they start several times as fast.
const COPIED_PACKAGES = [
  'commander',
  'undici',
  'htmlparser2',
  'entities',
  'domelementtype',
  'domhandler',
  'domutils',
  'dom-serializer',
];

const leftOutOfScript = {
  name: 'left-out-of-script',
  setup(bundler) {
    // The launcher supplies these.
    bundler.onResolve({ filter: /\/(xxhash|import-url)\.ts$/ }, ({ path }) => ({
      path: basename(path),
      external: true,
    }));
    // Readers are listed by the command line, but loaded only by task processes.
    bundler.onResolve({ filter: /^\./ }, ({ kind, importer }) =>
      kind === 'dynamic-import' && importer.endsWith(join('readers', 'formats.ts'))
        ? { external: true }
        : undefined,
    );
    bundler.onResolve({ filter: /^[^.]/ }, ({ path }) =>
      COPIED_PACKAGES.includes(path.split('/')[0]) ? undefined : { external: true },
    );
  },
};

// Node decodes a script with any other character several times as slowly. Once template literals are rewritten as
// strings, esbuild leaves such characters only in comments and regular expressions, where an escape means the same.
const inAscii = {
  name: 'in-ascii',
  setup(bundler) {
    const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
    bundler.onEnd(({ outputFiles = [] }) => {
      for (const file of outputFiles)
        file.contents = Buffer.from(file.text.replaceAll(/[\u0080-\uffff]/g, escaped));
    });
  },
};

/** Node takes about a millisecond to load each ES module, and cannot cache them all, so the command line is one script. */
function commandLine(root) {
  const licenseOf = (name) =>
    `${name}\n\n${readFileSync(join(root, 'node_modules', name, 'LICENSE'), 'utf8')}`;
  return {
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    entryPoints: { 'cli.script': 'src/ui/cli/main.ts' },
    supported: { 'dynamic-import': false, 'template-literal': false },
    define: { 'import.meta.url': '__fileUrl' },
    banner: { js: '(function (require, __fileUrl, __filename) { "use strict"; const module = {};' },
    footer: {
      js: `return module.exports; })\n/* This file includes:\n\n${COPIED_PACKAGES.map(licenseOf).join('\n')}*/`,
    },
    plugins: [leftOutOfScript, inAscii],
  };
}

const BROWSER = {
  entryPoints: ['page.ts', 'workbench.ts', 'style/page.css', 'icon.svg'].map(
    (name) => `src/ui/web/browser/${name}`,
  ),
  entryNames: '[name]',
  outdir: 'dist/assets',
  loader: { '.svg': 'copy' },
  target: 'es2022',
};

/** Returns each file's `path` and `contents`, and writes nothing. */
export async function compile(root) {
  const shared = { absWorkingDir: root, outdir: 'dist', bundle: true, write: false };
  const parts = [LIBRARY, commandLine(root), LAUNCHER, BROWSER];
  const bundles = await Promise.all(parts.map((part) => build({ ...shared, ...part })));
  return bundles.flatMap(({ outputFiles }) => outputFiles);
}
