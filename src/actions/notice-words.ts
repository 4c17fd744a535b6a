// Finds the words of a docket's notices in a text.

import type { Range } from '../../rules/document/plain-text.ts';
import { wordsOfNotices } from '../../rules/notice/words.ts';
import { preparedNotices } from '../query/notices/read-notices.ts';
import { openIndexReader } from '../stores/index/open.ts';
import type { Context } from '../workspace/context.ts';
import { findDocket } from './dockets.ts';

const wordsOfDocket = preparedNotices(wordsOfNotices);

export async function noticeWordsIn(context: Context, docket: string, text: string): Promise<Range[]> {
  const id = findDocket(context, docket);
  const index = await openIndexReader(context);
  try {
    return (await wordsOfDocket(index, id))?.pastedIn(text) ?? [];
  } finally {
    await index.close();
  }
}
