// Changes the code in dist/ as it is loaded, for the files that tests preload into a command.

import fs from 'node:fs';

/** Rewrites the command line's script, and returns a `load` hook that rewrites the ES modules. */
export function rewriteDist(rewrite) {
  const { readFileSync } = fs;
  fs.readFileSync = (path, ...rest) => {
    const content = readFileSync(path, ...rest);
    return String(path).endsWith('cli.script.js') ? Buffer.from(rewrite(String(content))) : content;
  };
  return async (url, context, next) => {
    const loaded = await next(url, context);
    return url.includes('/dist/') && loaded.source
      ? { ...loaded, source: rewrite(String(loaded.source)) }
      : loaded;
  };
}
