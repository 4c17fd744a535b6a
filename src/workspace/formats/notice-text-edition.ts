// Reads the Federal Register's text edition, which regulations.gov offers as HTML: wrapped lines, with `[[Page 501]]`
// wherever a printed page starts. Import it on first use: it is slow to load.

import { Parser } from 'htmlparser2';
import { decodeText } from '../../../rules/decode-text.ts';
import type { NoticeText, Paragraph } from './notice-xml.ts';

export interface TextEdition extends NoticeText {
  readonly volume: number;
  /** The day of publication. */
  readonly published: string | null;
}

const HEADING =
  /\[Federal Register(?::| Volume (?<volume>\d+), Number \d+ \(\w+,) (?<day>\w+ \d+, \d{4})(?: \(Volume (?<oldVolume>\d+))?[^\]]{0,40}\]\s+\[[^\]]{1,80}\]\s+\[Pages? (?<page>\d+)/;
const HEADING_BYTES = 2048;
const PAGE_MARK = /\[\[Page (\d+)\]\]/;
// A raised figure after a word may be a power, but one after punctuation marks a footnote.
const RAISED_NOTE_MARK = /(?<=[.,;:'])<sup>[\d\s,]+<\/sup>/gi;
const PICTURE = /\[TIFF OMITTED\]|\[GRAPHIC\(?S?\)? NOT AVAILABLE/g;

function withoutMarkup(html: string): string {
  const pieces: string[] = [];
  new Parser({ ontext: (text) => pieces.push(text) }).end(html.replaceAll(RAISED_NOTE_MARK, ''));
  return pieces.join('');
}

/** A line that the printer wrapped ends in a space, a hyphen or a slash. */
const unwrapped = (raw: string): string =>
  raw
    .replaceAll(/^[-=_]{20,} ?$/gm, '')
    .replaceAll(/(?<=\w(?:--?|\/))\n(?=\S)/g, '')
    .replaceAll(/ \n(?=\S)/g, ' ')
    // A footnote's number would split a phrase. The number that opens the footnote itself is kept.
    .replaceAll(/^ +\\(\d+)\\/gm, '\n$1')
    .replaceAll(/\\\d+\\/g, '')
    .replaceAll(/\n {4}(?=\S)/g, '\n\n')
    .replaceAll('``', '“')
    .replaceAll("''", '”')
    .replaceAll(/[^\S\n]+/g, ' ')
    .replaceAll(/ ?\n ?/g, '\n')
    .replaceAll(/\n{3,}/g, '\n\n')
    .trim();

/**
 * Returns one passage for each page, with the paragraphs that start on it. A paragraph that runs on to the next page
 * stays whole, so that a phrase across the break is found.
 */
function passagesOf(pages: readonly (readonly [page: number, raw: string])[]): Paragraph[] {
  const passages: Paragraph[] = [];
  let isParagraphOpen = false;
  for (const [page, raw] of pages) {
    const paragraphs = unwrapped(raw).split('\n\n').filter(Boolean);
    const last = passages.at(-1);
    // A new paragraph is indented, and the rest of an old one is not.
    if (last && isParagraphOpen && /^\n\n\S/.test(raw) && paragraphs.length > 0) {
      const before = /\w-$/.test(last.text.slice(-2)) ? last.text : `${last.text} `;
      const turns = [...last.turns, { page, offset: before.length }];
      passages[passages.length - 1] = { ...last, text: before + paragraphs.shift()!, turns };
    }
    if (paragraphs.length > 0)
      passages.push({ anchor: `page-${page}`, page, text: paragraphs.join('\n\n'), turns: [] });
    isParagraphOpen = /[^-\s] ?\n\n$/.test(raw.slice(-4)) || /\w-\n\n$/.test(raw.slice(-4));
  }
  return passages;
}

function dayOf(text: string): string | null {
  const time = Date.parse(`${text} UTC`);
  return Number.isNaN(time) ? null : new Date(time).toISOString().slice(0, 10);
}

/** Returns undefined for any other file. */
export function readTextEdition(bytes: Uint8Array): TextEdition | undefined {
  const head = Buffer.from(bytes.subarray(0, HEADING_BYTES)).toString('latin1');
  const heading = HEADING.exec(head);
  if (!heading?.groups || head.includes('%PDF-')) return undefined;
  const { volume, oldVolume, day, page } = heading.groups;
  const whole = decodeText(Buffer.from(bytes)).replaceAll(/\r\n?/g, '\n');
  const body = whole.slice(Math.max(0, whole.search(HEADING)));
  // The edition writes a bullet as a tag, which would be dropped with the markup.
  const bulleted = body.replaceAll(/<bullet>|&lt;bullet&gt;/g, '•');
  const text = /<pre[\s>]/i.test(head) ? withoutMarkup(bulleted) : bulleted;

  const parts = [page!, ...text.split(PAGE_MARK)];
  const pages = parts.flatMap((raw, at) => (at % 2 === 1 ? [[Number(parts[at - 1]), raw] as const] : []));
  const paragraphs = passagesOf(pages);
  const opening = paragraphs.slice(0, 2).flatMap((passage) => passage.text.split('\n\n'));
  return {
    number: /\[FR Doc No: ([\w-]+)\]/.exec(head)?.[1] ?? null,
    // The title is the last line before the preamble's first heading.
    title: opening[opening.findIndex((paragraph) => /^AGENC(Y|IES):/.test(paragraph)) - 1] ?? null,
    volume: Number(volume ?? oldVolume),
    published: dayOf(day!),
    startPage: Number(page),
    endPage: pages.at(-1)![0],
    paragraphs,
    pictures: pages.flatMap(([number, raw]) => Array.from(raw.matchAll(PICTURE), () => number)),
  };
}
