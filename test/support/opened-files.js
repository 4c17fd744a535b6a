// Preloaded into a command, to list every file that it opens by name in the file OPENED_FILES.

import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const log = fs.openSync(process.env.OPENED_FILES, 'a');

function watch(holder, names) {
  for (const name of names) {
    const original = holder[name];
    holder[name] = (path, ...rest) => {
      fs.writeSync(log, `${String(path)}\n`);
      return original(path, ...rest);
    };
  }
}

watch(fs, ['open', 'openSync', 'readFile', 'readFileSync', 'createReadStream', 'copyFileSync']);
watch(fs.promises, ['open', 'readFile', 'copyFile']);
syncBuiltinESMExports();
