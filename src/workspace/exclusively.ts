// Runs an action as the workspace's one writer.

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { removeTemporaryFiles } from '../../cache/atomic-write.ts';
import { isHeldFor, lockForWriting } from '../../cache/writer-lock.ts';
import type { Layout } from './paths/layout.ts';
import { docketFoldersIn } from './paths/listing.ts';

export interface NoticeEvent {
  readonly kind: 'notice';
  readonly message: string;
}

export interface WriterOptions<Event = NoticeEvent> {
  /** Stops the action, or its wait for another writer. Finished work is kept. */
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: Event) => void;
}

const lockPathOf = (layout: Layout): string => join(layout.data, '.lock');

/** Returns whether a build is running, or the last writer was a build that was killed. */
export const isBuildUnfinished = (layout: Layout): boolean => isHeldFor(lockPathOf(layout), 'pipeline build');

export async function exclusively<T>(
  layout: Layout,
  command: string,
  { signal = new AbortController().signal, onEvent }: WriterOptions,
  work: () => T | Promise<T>,
): Promise<T> {
  mkdirSync(layout.data, { recursive: true });
  const release = await lockForWriting({
    path: lockPathOf(layout),
    purpose: `pipeline ${command}`,
    signal,
    // Comment folders are not tidied here. A stray file makes the next build open its folder, which tidies it.
    onAbandoned() {
      const dockets = docketFoldersIn(layout).map((docket) => layout.docketFolder(docket));
      for (const folder of [
        layout.root,
        layout.data,
        layout.cache,
        join(layout.cache, 'sources'),
        ...dockets,
      ])
        removeTemporaryFiles(folder);
    },
    onWait: (holder) => onEvent?.({ kind: 'notice', message: `Waiting for ${holder} to finish.` }),
  });
  try {
    return await work();
  } finally {
    release();
  }
}
