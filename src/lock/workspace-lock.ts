// A workspace's `pipeline.lock`. YAML is slow to load, so the cache keeps the parsed file for idle builds.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { writeAtomically } from '../../cache/atomic-write.ts';
import type { Session } from '../engine/session.ts';
import { countsIn } from '../engine/summary.ts';
import type { Seal } from '../seals/seal-file.ts';
import { decodeUnicode } from '../workspace/json-file.ts';
import { type Layout, LOCK_FILE } from '../workspace/layout.ts';
import {
  EMPTY_LOCK,
  formatLock,
  isSameSeal,
  type Lock,
  type LockedDocket,
  lockedRules,
  lockedSeal,
  type LockedSeal,
  parseLock,
} from './lock-file.ts';

interface Parsed {
  readonly text: string;
  readonly lock: Lock;
}

const memoryPath = (layout: Layout): string => join(layout.cache, 'lock.json');

function recall(layout: Layout): Parsed | undefined {
  try {
    return JSON.parse(readFileSync(memoryPath(layout), 'utf8')) as Parsed;
  } catch {
    return undefined;
  }
}

export class WorkspaceLock {
  readonly asRead: Lock;
  readonly #layout: Layout;
  readonly #text: string | undefined;
  readonly #isRemembered: boolean;
  readonly #dockets: Map<string, LockedDocket>;

  private constructor(layout: Layout, text: string | undefined, lock: Lock, isRemembered: boolean) {
    this.asRead = lock;
    this.#layout = layout;
    this.#text = text;
    this.#isRemembered = isRemembered;
    this.#dockets = new Map(Object.entries(lock.dockets));
  }

  static async read(layout: Layout): Promise<WorkspaceLock> {
    const path = join(layout.root, LOCK_FILE);
    if (!existsSync(path)) return new WorkspaceLock(layout, undefined, EMPTY_LOCK, false);
    const text = decodeUnicode(readFileSync(path));
    const remembered = recall(layout);
    const isRemembered = remembered?.text === text;
    return new WorkspaceLock(
      layout,
      text,
      isRemembered ? remembered.lock : await parseLock(text, LOCK_FILE),
      isRemembered,
    );
  }

  get dockets(): string[] {
    return [...this.#dockets.keys()];
  }

  /** The lock's seal, when it is not the docket's own. Someone else made it, so only `seal` and `unseal` replace it. */
  foreignSeal(id: string, own: Seal | undefined): LockedSeal | undefined {
    const locked = this.#dockets.get(id)?.seal;
    return isSameSeal(locked, own) ? undefined : locked;
  }

  /** Takes the docket's counts and digest from the log, which must be current for it. */
  setDocket({ log }: Session, id: string, seal: LockedSeal | undefined): void {
    const { comments, withdrawn, attachments } = countsIn(log.tally(id));
    const { total, missing, withheld } = attachments;
    const counts = { comments, withdrawn, attachments: total, held: total - missing - withheld };
    this.#dockets.set(id, {
      ...counts,
      digest: log.fingerprint(id),
      ...(seal && { seal: lockedSeal(seal) }),
    });
  }

  dropSeal(id: string): void {
    const { seal, ...open } = this.#dockets.get(id) ?? {};
    if (seal) this.#dockets.set(id, open as LockedDocket);
  }

  dropDocket(id: string): void {
    this.#dockets.delete(id);
  }

  /** Leaves the file untouched unless what it says has changed. */
  async save({ rules }: Session): Promise<void> {
    const lock: Lock = { rules: lockedRules(rules), dockets: Object.fromEntries(this.#dockets) };
    if (this.#text === undefined && this.#dockets.size === 0) return;
    const isSame = isDeepStrictEqual(lock, this.asRead);
    if (isSame && this.#isRemembered) return;
    const text = isSame ? this.#text! : await formatLock(lock);
    if (!isSame) writeAtomically(join(this.#layout.root, LOCK_FILE), text);
    writeAtomically(memoryPath(this.#layout), JSON.stringify({ text, lock } satisfies Parsed));
  }
}
