// CSL-JSON, which Zotero, Pandoc and other citation processors read.

import { safeJson } from '../../../safe-text.ts';
import type { Sheet } from '../table/format.ts';
import { type Reference, referenceOf } from './reference.ts';

const itemOf = ({ key, author, series, day, url, tags, ...sameNamed }: Reference): object => ({
  id: key,
  type: 'report',
  author: author && [author],
  ...sameNamed,
  'collection-title': series,
  issued: day && { 'date-parts': [day.split('-').map(Number)] },
  URL: url,
  keyword: tags.join(', ') || undefined,
});

export async function* write({ rows }: Sheet): AsyncGenerator<string> {
  let separator = '';
  yield '[';
  for await (const comment of rows) {
    yield `${separator}\n${safeJson(itemOf(referenceOf(comment)))}`;
    separator = ',';
  }
  yield '\n]\n';
}
