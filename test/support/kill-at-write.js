// Preloaded into a command, to kill it just before its Nth rename or database commit, N being KILL_AT_WRITE.

import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import Database from 'better-sqlite3';

let writesLeft = Number(process.env.KILL_AT_WRITE);

function counting(holder, name, isWrite = () => true) {
  const original = holder[name];
  holder[name] = function (...args) {
    if (isWrite.call(this, ...args) && --writesLeft === 0) process.kill(process.pid, 'SIGKILL');
    return original.apply(this, args);
  };
}

counting(fs, 'renameSync');
counting(fs.promises, 'rename');
counting(Database.prototype, 'exec', (sql) => /^(COMMIT|VACUUM)/.test(sql));
counting(Object.getPrototypeOf(new Database(':memory:').prepare('SELECT 1')), 'run', function () {
  return this.source === 'COMMIT';
});
syncBuiltinESMExports();
