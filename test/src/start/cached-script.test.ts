import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { isModuleNamespaceObject } from 'node:util/types';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { packageFile, packageText } from '../../../src/package-files.ts';
import { CachedScript } from '../../../src/start/cached-script.ts';
import { scratchFolder } from '../../support/scratch.ts';

function savedScript() {
  const folder = scratchFolder();
  const path = join(folder, 'script.js');
  writeFileSync(path, '(function () { return "old"; })');
  const script = new CachedScript(path);
  script.call();
  script.saveCompiledCode('build');
  return {
    path,
    cache: join(
      folder,
      readdirSync(folder).find((name) => name.endsWith('.cache'))!,
    ),
  };
}

const usesIn = (cache: string): string[] => readFileSync(cache, 'latin1').split('\n')[0]!.split(' ').slice(1);

test('compiled code is saved once for each use', () => {
  const { path, cache } = savedScript();
  for (const use of ['search', 'build']) new CachedScript(path).saveCompiledCode(use);
  assert.equal(usesIn(cache), ['build', 'search']);
});

test('a script that has changed, but not in length, does not run its old code', () => {
  const { path } = savedScript();
  writeFileSync(path, '(function () { return "new"; })');
  assert.is(new CachedScript(path).call(), 'new');
});

test('a damaged cache is ignored and replaced', () => {
  const { path, cache } = savedScript();
  const whole = readFileSync(cache, 'latin1');
  for (const damaged of ['', whole.slice(0, -20), whole.replace('old', 'odd')]) {
    writeFileSync(cache, damaged, 'latin1');
    const script = new CachedScript(path);
    assert.is(script.call(), 'old');
    script.saveCompiledCode('search');
    assert.equal(usesIn(cache), ['search']);
  }
});

test("the command line's script can require each package that it uses, and finds their default exports", () => {
  const require = createRequire(packageFile('dist/cli.js'));
  const required = [
    ...packageText('dist/cli.script.js').matchAll(/(__toESM\()?\brequire\("([@\w][\w/.-]*)"\)/g),
  ];
  const packages = required.filter(([, , name]) => !name!.endsWith('.ts'));
  assert.ok(packages.length > 20);
  for (const [, wantsDefault, name] of packages) {
    assert.not.throws(() => require.resolve(name!), name);
    if (wantsDefault) assert.not.ok(isModuleNamespaceObject(require(name!)), `${name} is an ES module`);
  }
});

test.run();
