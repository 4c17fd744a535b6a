// Preloaded into a command and its reader processes, to imitate another installation. The options are
// in this file's URL, because reader processes get no environment. See `Installation` in installation.ts.

import childProcess from 'node:child_process';
import fs from 'node:fs';
import Module, { register, syncBuiltinESMExports } from 'node:module';
import { isMainThread } from 'node:worker_threads';
import { rewriteDist } from '../support/rewrite-dist.js';

const options = JSON.parse(new URL(import.meta.url).searchParams.get('options'));
const { missing, broken, crashing, firstVersions, raised = [], log } = options;

export const load = rewriteDist((original) => {
  const withVersion = (_entry, name, version) =>
    `name: "${name}", version: ${(firstVersions ? 1 : Number(version)) + Number(raised.includes(name))}, matches`;
  const source = original.replaceAll(/name: "(\w+)",\s+version: (\d+),\s+matches/g, withVersion);
  const isNew = '!FORMATS_OF_FIRST_RELEASE.has(name)';
  return firstVersions ? source.replaceAll(isNew, 'false') : source;
});

if (isMainThread) {
  const [resolve, dlopen, fork] = [Module._resolveFilename, process.dlopen.bind(process), childProcess.fork];
  const { existsSync } = fs;
  fs.existsSync = (path) => !(missing && String(path).includes(missing)) && existsSync(path);
  Module._resolveFilename = (request, ...rest) => {
    if (!missing || !request.includes(missing)) return resolve(request, ...rest);
    throw Object.assign(new Error(`Cannot find module '${request}'`), { code: 'MODULE_NOT_FOUND' });
  };
  process.dlopen = (module, path, ...rest) => {
    if (crashing && path.includes(crashing)) process.kill(process.pid, 'SIGKILL');
    if (broken && path.includes(broken)) throw new Error('invalid ELF header');
    return dlopen(module, path, ...rest);
  };
  childProcess.fork = (script, args, settings) => {
    const child = fork(script, args, {
      ...settings,
      execArgv: [...settings.execArgv, '--import', import.meta.url],
    });
    const send = child.send.bind(child);
    child.send = (order, ...rest) => {
      if (log && order.name === 'extract') fs.appendFileSync(log, `${order.path}\n`);
      return send(order, ...rest);
    };
    return child;
  };
  syncBuiltinESMExports();
  if (firstVersions || raised.length > 0) register(import.meta.url);
}
