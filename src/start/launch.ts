// The executable: runs the command line's script, which scripts/compile.js makes from ui/cli/main.ts.

import * as xxhash from '../../cache/xxhash.ts';
import * as importUrl from '../import-url.ts';
import type * as CommandLine from '../ui/cli/main.ts';
import { CachedScript } from './cached-script.ts';

const { createRequire } = process.getBuiltinModule('node:module');
const { fileURLToPath } = process.getBuiltinModule('node:url');

// These work only as ES modules, so the script leaves them out, and asks for them by these names.
const ES_MODULES: Record<string, unknown> = { 'xxhash.ts': xxhash, 'import-url.ts': importUrl };

const url = new URL('cli.script.js', import.meta.url);
const require = createRequire(url);
const script = new CachedScript(fileURLToPath(url));
const { main } = script.call(
  (name: string): unknown => ES_MODULES[name] ?? require(name),
  url.href,
  fileURLToPath(url),
) as typeof CommandLine;
await main((command) => script.saveCompiledCode(command));
