// A docket's `supplied.txt`: the id of each comment that a source has supplied, one a line,
// under a line that gives the format's version.
// It is how a deleted comment is told from one that never existed, even after the cache is gone.

import {
  appendFileSync,
  closeSync,
  createReadStream,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { writeAtomically } from '../../cache/atomic-write.ts';
import { newerFormatError } from '../errors.ts';
import type { Layout } from '../workspace/layout.ts';
import { isSafeId } from './names.ts';

export const ROSTER_FILE = 'supplied.txt';

const VERSION = 1;
const HEADING = '# version ';

export class Roster {
  readonly path: string;
  readonly #folder: string;
  readonly #checkedPath: string;

  constructor(layout: Layout, docket: string) {
    this.#folder = layout.docketFolder(docket);
    this.path = join(this.#folder, ROSTER_FILE);
    this.#checkedPath = join(layout.cache, 'sources', `${docket}.checked`);
  }

  exists(): boolean {
    return existsSync(this.path);
  }

  add(id: string): void {
    appendFileSync(this.path, `${this.exists() ? '' : `${HEADING}${VERSION}\n`}${id}\n`);
  }

  /** Throws for a file of a newer format, which must be neither read nor added to. */
  checkVersion(): void {
    if (!this.exists()) return;
    const head = Buffer.alloc(32);
    const descriptor = openSync(this.path, 'r');
    try {
      readSync(descriptor, head);
    } finally {
      closeSync(descriptor);
    }
    const version = Number.parseInt(head.toString().split(HEADING)[1] ?? '', 10);
    if (version > VERSION) throw newerFormatError(this.path, version, VERSION);
  }

  /** An id may come twice. */
  async *ids(): AsyncGenerator<string> {
    if (!this.exists()) return;
    const input = createReadStream(this.path);
    try {
      for await (const line of createInterface({ input })) {
        if (isSafeId(line.trim())) yield line.trim();
      }
    } finally {
      input.destroy();
    }
  }

  /** Whether a comment's folder may have come or gone since `markChecked`. Costs the same at any size. */
  needsCheck(): boolean {
    if (!this.exists()) return false;
    return !existsSync(this.#checkedPath) || readFileSync(this.#checkedPath, 'utf8') !== this.#stamp();
  }

  markChecked(): void {
    if (!this.needsCheck()) return;
    mkdirSync(dirname(this.#checkedPath), { recursive: true });
    writeAtomically(this.#checkedPath, this.#stamp());
  }

  #stamp(): string {
    const { ctimeNs, nlink } = statSync(this.#folder, { bigint: true });
    return `${ctimeNs} ${nlink} ${statSync(this.path).size}`;
  }
}
