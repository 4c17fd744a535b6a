// Runs a script whose value is a function, and keeps the code that V8 compiles from it in a file beside it, for the next start.
// Nobody can write that file who could not change the script too. Where it cannot be written, a start is only slower.

import type { Script } from 'node:vm';

// An `import` of a built-in module also loads all that the module would load on first use.
const fs = process.getBuiltinModule('node:fs');
const paths = process.getBuiltinModule('node:path');
const { cachedDataVersionTag } = process.getBuiltinModule('node:v8');
const vm = process.getBuiltinModule('node:vm');
const { crc32 } = process.getBuiltinModule('node:zlib');

interface CompiledCode {
  /** V8 compiles a function when it is first called, so the code has only what these uses called. */
  readonly uses: readonly string[];
  readonly code: Buffer;
}

export class CachedScript {
  readonly #path: string;
  /** Differs with V8's version and flags. */
  readonly #tag = cachedDataVersionTag();
  readonly #cachePath: string;
  readonly #sourceChecksum: number;
  readonly #script: Script;
  #uses: readonly string[];

  constructor(path: string) {
    this.#path = path;
    this.#cachePath = `${this.#path}.${this.#tag}.cache`;
    const source = fs.readFileSync(this.#path);
    this.#sourceChecksum = crc32(source);
    const saved = this.#readCache();
    this.#script = new vm.Script(source.toString(), { filename: this.#path, cachedData: saved?.code });
    this.#uses = saved && !this.#script.cachedDataRejected ? saved.uses : [];
  }

  call(...args: unknown[]): unknown {
    return (this.#script.runInThisContext() as (...args: unknown[]) => unknown)(...args);
  }

  /** Adds what has been compiled so far to the cache, once for each `use`, which is one word. */
  saveCompiledCode(use: string): void {
    if (this.#uses.includes(use) || cachedDataVersionTag() !== this.#tag) return;
    this.#uses = [...this.#uses, use];
    const temporary = `${this.#cachePath}.${process.pid}`;
    try {
      fs.accessSync(paths.dirname(this.#path), fs.constants.W_OK);
      const code = this.#script.createCachedData();
      const header = Buffer.from(`${[this.#checksumOf(code), ...this.#uses].join(' ')}\n`);
      try {
        fs.writeFileSync(temporary, Buffer.concat([header, code]));
        fs.renameSync(temporary, this.#cachePath);
      } finally {
        fs.rmSync(temporary, { force: true });
      }
    } catch {
      // The folder is read-only or full.
    }
  }

  /** V8 checks only the length of the source, and would run code that is damaged or out of date. */
  #checksumOf(code: Buffer): string {
    return crc32(code, this.#sourceChecksum).toString(16);
  }

  #readCache(): CompiledCode | undefined {
    try {
      const file = fs.readFileSync(this.#cachePath);
      const end = file.indexOf('\n');
      const [checksum, ...uses] = file.toString('latin1', 0, end).split(' ');
      const code = file.subarray(end + 1);
      return checksum === this.#checksumOf(code) ? { uses, code } : undefined;
    } catch {
      return undefined;
    }
  }
}
