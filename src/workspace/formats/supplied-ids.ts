// A docket's `supplied.txt`: the id of each comment that a source has supplied, one per line,
// under a line that gives the format's version.
// The file tells a deleted comment from a comment that never existed, even after the cache is gone.

import {
  appendFileSync,
  closeSync,
  createReadStream,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  statSync,
  truncateSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { writeAtomically } from '../../../cache/atomic-write.ts';
import { newerFormatError } from '../../errors.ts';
import { isSafeId } from '../paths/ids.ts';
import { type Layout, SUPPLIED_IDS_FILE } from '../paths/layout.ts';

const VERSION = 1;
const HEADING = '# version ';
const LONGEST_LINE = 512;

export const formatSuppliedIds = (ids: Iterable<string>): string =>
  `${HEADING}${VERSION}\n${[...ids].join('\n')}\n`;

export class SuppliedIds {
  readonly path: string;
  readonly #folder: string;
  readonly #checkedPath: string;
  #endsWithNewline = false;

  constructor(layout: Layout, docket: string) {
    this.#folder = layout.docketFolder(docket);
    this.path = join(this.#folder, SUPPLIED_IDS_FILE);
    this.#checkedPath = join(layout.cache, 'sources', `${docket}.checked`);
  }

  exists(): boolean {
    return existsSync(this.path);
  }

  add(id: string): void {
    if (!this.exists()) return writeAtomically(this.path, `${HEADING}${VERSION}\n${id}\n`);
    if (!this.#endsWithNewline) this.#endLastLine();
    this.#endsWithNewline = false;
    appendFileSync(this.path, `${id}\n`);
    this.#endsWithNewline = true;
  }

  /** An interrupted append leaves part of an id, which would be mistaken for a deleted comment. */
  #bytesOfWholeIds(): number {
    const { size } = statSync(this.path);
    const tail = this.#bytesAt(Math.max(0, size - LONGEST_LINE), Math.min(size, LONGEST_LINE));
    const unended = tail.subarray(tail.lastIndexOf('\n') + 1);
    // If the last line is a whole id, an editor has only dropped the final newline.
    return existsSync(join(this.#folder, unended.toString())) ? size : size - unended.length;
  }

  #endLastLine(): void {
    const bytes = this.#bytesOfWholeIds();
    if (bytes < statSync(this.path).size) truncateSync(this.path, bytes);
    else if (bytes > 0 && this.#bytesAt(bytes - 1, 1).toString() !== '\n') appendFileSync(this.path, '\n');
  }

  #bytesAt(position: number, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    const descriptor = openSync(this.path, 'r');
    try {
      readSync(descriptor, bytes, { position });
    } finally {
      closeSync(descriptor);
    }
    return bytes;
  }

  /** Throws if the file has a newer format, since it must then be neither read nor added to. */
  checkVersion(): void {
    if (!this.exists()) return;
    const version = Number.parseInt(this.#bytesAt(0, LONGEST_LINE).toString().split(HEADING)[1] ?? '', 10);
    if (version > VERSION) throw newerFormatError(this.path, version, VERSION);
  }

  /** The same id may be yielded twice. The file is not changed. */
  async *ids(): AsyncGenerator<string> {
    const bytes = this.exists() ? this.#bytesOfWholeIds() : 0;
    if (bytes === 0) return;
    const input = createReadStream(this.path, { end: bytes - 1 });
    try {
      for await (const line of createInterface({ input })) {
        if (isSafeId(line.trim())) yield line.trim();
      }
    } finally {
      input.destroy();
    }
  }

  /**
   * Whether a comment's folder may have been added or removed since `markChecked`.
   * The cost does not grow with the docket.
   */
  needsCheck(): boolean {
    if (!this.exists()) return false;
    return !existsSync(this.#checkedPath) || readFileSync(this.#checkedPath, 'utf8') !== this.stamp();
  }

  markChecked(): void {
    if (!this.needsCheck()) return;
    mkdirSync(dirname(this.#checkedPath), { recursive: true });
    writeAtomically(this.#checkedPath, this.stamp());
  }

  forgetCheck(): void {
    rmSync(this.#checkedPath, { force: true });
  }

  /** Returns a stamp that changes when this file does, or when a comment's folder is added or removed. */
  stamp(): string {
    const { ctimeNs, nlink } = statSync(this.#folder, { bigint: true });
    const file = statSync(this.path, { throwIfNoEntry: false });
    return `${ctimeNs} ${nlink} ${file?.size} ${file?.ctimeMs}`;
  }
}
