// Moves a comment's files to data/withdrawn/, where no rule reads them.

import { copyFileSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { join, parse } from 'node:path';
import type { Layout } from '../../workspace/layout.ts';

export class SetAside {
  readonly #from: string;
  readonly #to: string;

  constructor(layout: Layout, docket: string, id: string) {
    this.#from = layout.commentFolder(docket, id);
    this.#to = join(layout.withdrawn, docket, id);
  }

  /** An earlier file of the same name is kept too. Gives the copy's path. */
  copy(file: string): string {
    const { name, ext } = parse(file);
    let path = join(this.#to, file);
    for (let serial = 1; existsSync(path); serial++) path = join(this.#to, `${name}(${serial})${ext}`);
    mkdirSync(this.#to, { recursive: true });
    copyFileSync(join(this.#from, file), path);
    return path;
  }

  /** Copies and deletes, since either folder may be a link to another disk. */
  move(file: string): string {
    const path = this.copy(file);
    rmSync(join(this.#from, file));
    return path;
  }

  deleteEarlierFiles(): void {
    rmSync(this.#to, { recursive: true, force: true });
  }
}
