// Decides which outline a build works from. The suggestions' store keeps the last good one, which spares an idle
// build from loading `yaml`, and stands in while the file has a mistake.

import { fastHash } from '../../../cache/hashes.ts';
import { Outline } from '../../../rules/topics/topic.ts';
import { asPipelineError } from '../../errors.ts';
import type { KeptOutline } from '../../stores/suggestions/suggestions-store.ts';
import { outlineBytes, outlineFrom } from '../../workspace/formats/topics-file.ts';
import { type Layout, TOPICS_FILE } from '../../workspace/paths/layout.ts';

export interface OutlineInUse {
  readonly outline: Outline;
  /** Set when the file has changed since an outline was last kept, and has no mistake. */
  readonly toKeep?: KeptOutline;
  /** Why the file is not the outline in use. */
  readonly failure?: { readonly file: string; readonly message: string };
}

export async function outlineInUse(layout: Layout, kept: KeptOutline | undefined): Promise<OutlineInUse> {
  try {
    const bytes = outlineBytes(layout) ?? Buffer.alloc(0);
    const digest = fastHash(bytes);
    if (digest === kept?.digest) return { outline: new Outline(kept.topics) };
    const outline = await outlineFrom(bytes);
    return { outline, toKeep: { digest, topics: outline.topics } };
  } catch (error) {
    const problem = asPipelineError(error);
    if (!problem) throw error;
    return { outline: new Outline(kept?.topics), failure: { file: TOPICS_FILE, message: problem.message } };
  }
}
