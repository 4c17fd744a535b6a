// Makes dist/ afresh after an install and before a pack, with type declarations if TypeScript is installed.

import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { bundleIfStale } from './bundle.js';

const inRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

rmSync(inRoot('dist'), { recursive: true, force: true });
await bundleIfStale();

const compiler = inRoot('node_modules/typescript/bin/tsc');
if (existsSync(compiler)) {
  execFileSync(process.execPath, [compiler, '--project', inRoot('tsconfig.types.json')], {
    stdio: 'inherit',
  });
}
