// Names a comment's plain text exactly, so that a selection's offsets are never applied to another version of it.

import { createHash } from 'node:crypto';
import type { PlainComment } from '../../../../rules/topics/comment-text.ts';

export const textDigest = ({ text }: PlainComment): string =>
  createHash('sha256').update(text).digest('base64url');
