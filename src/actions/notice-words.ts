// Finds the words of a docket's notices in a text.

import type { Range } from '../../rules/document/plain-text.ts';
import { type NoticeWords, wordsOfNotices } from '../../rules/notice/words.ts';
import { readNotices } from '../query/notices/read-notices.ts';
import type { Context } from '../workspace/context.ts';
import { findDocket } from './dockets.ts';

/** The page asks for each comment in turn, and a long notice is slow to prepare. */
let latest: { readonly text: string; readonly words: NoticeWords } | undefined;

export async function noticeWordsIn(context: Context, docket: string, text: string): Promise<Range[]> {
  const notices = await readNotices(context, findDocket(context, docket));
  const whole = notices.flatMap(({ passages }) => passages.map((passage) => passage.text)).join('\n');
  if (latest?.text !== whole) latest = { text: whole, words: wordsOfNotices(notices) };
  return latest.words.pastedIn(text);
}
