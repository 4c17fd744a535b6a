// BibTeX in UTF-8, which Zotero, biber and classic BibTeX all read.

import { oneLine } from '../../../safe-text.ts';
import type { Sheet } from '../table/format.ts';
import { type Author, type Reference, referenceOf } from './reference.ts';

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

// BibTeX counts even an escaped brace, and Zotero drops the commands for braces, so they become parentheses.
const SPELLINGS: Readonly<Record<string, string>> = {
  '{': '(',
  '}': ')',
  '\\': String.raw`{\textbackslash}`,
  '~': String.raw`{\textasciitilde}`,
  '^': String.raw`{\textasciicircum}`,
  '<': String.raw`{\textless}`,
  '>': String.raw`{\textgreater}`,
  '|': String.raw`{\textbar}`,
};

const escaped = (text: string): string =>
  oneLine(text).replaceAll(/[{}\\~^<>|#$%&_]/g, (sign) => SPELLINGS[sign] ?? `\\${sign}`);

/** Inner braces keep a style from changing the case, and a name from being split at "and" or a comma. */
const braced = (text: string): string => `{${escaped(text)}}`;

const namePart = (text: string): string => (/,|\band\b/i.test(text) ? braced(text) : escaped(text));

const nameOf = (author: Author): string =>
  'literal' in author ? braced(author.literal) : `${namePart(author.family)}, ${namePart(author.given)}`;

function entryOf(reference: Reference): string {
  const { key, author, title, genre, number, series, publisher, day, url, abstract, tags, note } = reference;
  const fields = {
    author: author && nameOf(author),
    title: braced(title),
    type: genre,
    number: escaped(number),
    series: escaped(series),
    institution: publisher,
    year: day?.slice(0, 4),
    date: day,
    url,
    abstract: abstract && escaped(abstract),
    keywords: escaped(tags.join(', ')),
    // Citation styles print `note`, so the user's private note goes in `annote`.
    annote: note && escaped(note),
  };
  const lines = Object.entries(fields).flatMap(([name, value]) => (value ? `  ${name} = {${value}}` : []));
  if (day) lines.push(`  month = ${MONTHS[Number(day.slice(5, 7)) - 1]}`);
  return `@techreport{${key},\n${lines.join(',\n')}\n}\n\n`;
}

export async function* write({ rows }: Sheet): AsyncGenerator<string> {
  for await (const comment of rows) yield entryOf(referenceOf(comment));
}
