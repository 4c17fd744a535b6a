// Nests a preamble's headings and list items by their markers, which is all that every format has in common.

import type { Line } from './lines.ts';
import { type Count, type Marker, markerOf } from './markers.ts';

export interface Block {
  readonly kind: 'heading' | 'item';
  readonly marker: Marker | undefined;
  readonly count: Count | undefined;
  /** A heading's title, or an item's whole text, without the marker. */
  text: string;
  /** Its own line, and the paragraphs under it that are in no other block. */
  readonly lines: Line[];
  readonly blocks: Block[];
}

const LONGEST_HEADING = 300;
const LONGEST_UNNUMBERED_HEADING = 120;
const CAPTION = /^(?:Table|Figure|Exhibit|Chart)\s+[\dA-Z]|^\[|^BILLING CODE|^\d/i;
const TITLE_CASE_OPENING = /^(?:[A-Z(][^\s.]* (?:(?:a|an|and|for|in|of|on|or|the|to) )*)+(?=[A-Z])/;

function isTitleCase(text: string): boolean {
  const words = text.match(/\p{L}{4,}/gu) ?? [];
  return words.length > 0 && words.filter((word) => /^\p{Lu}/u.test(word)).length >= words.length * 0.7;
}

function isHeading({ text, isHeading: known }: Line, marker: Marker | undefined): boolean {
  if (marker?.saysQuestion || marker?.label === '' || known === false || text.length > LONGEST_HEADING)
    return false;
  if (!marker) {
    const looksLikeOne =
      text.length <= LONGEST_UNNUMBERED_HEADING && isTitleCase(text) && !/[.,;:?”’)]$|: /.test(text);
    return !CAPTION.test(text) && (known ?? looksLikeOne);
  }
  // Some agencies word their headings as questions: "A. Does this action apply to me?"
  if (text.endsWith('?')) return /^[A-Z]+$/.test(marker.label) && !/[.?] [A-Z]/.test(marker.rest);
  return known ?? (/^[^a-z]/.test(marker.rest) && !/[.,;]$|[,;] (?:and|or)$|\?/.test(text));
}

const follows = ({ count }: Block, next: Count): boolean =>
  count?.style === next.style && count.ordinal + 1 === next.ordinal;

/** Returns how a marker counts, and how many of the open blocks stay open above it. */
function placeOf(
  open: readonly Block[],
  kind: Block['kind'],
  { counts, label, saysQuestion }: Marker,
  next: Marker | undefined,
): [Count, number] {
  const deepest = (test: (block: Block) => boolean): number =>
    open.findLastIndex((block) => block.kind === kind && test(block));
  if (saysQuestion) {
    // "Question 2a" and "Question 2.1" stand under "Question 2", and "Question 21" does not.
    const outer = deepest(
      ({ marker }) => marker!.saysQuestion && /^(.*\d)(?:[.-]\d+|[a-z])$/.exec(label)?.[1] === marker!.label,
    );
    return [
      counts[0]!,
      Math.max(
        outer,
        open.findLastIndex((block) => block.kind === 'heading'),
      ) + 1,
    ];
  }
  // After "h.", an "i." opens a list of Roman numerals only if "ii." comes next.
  const readings = next?.label === 'ii' ? counts.slice(0, 1) : counts;
  const [sibling] = readings
    .map((count): [Count, number] => [count, deepest((block) => follows(block, count))])
    .sort(([, a], [, b]) => b - a);
  if (sibling![1] >= 0) return sibling!;
  // Notices skip and repeat numbers, so a marker out of sequence joins the list of its style.
  const count = readings[0]!;
  const peer = deepest((block) => block.count?.style === count.style);
  const opensInnerList =
    count.ordinal === 1 && kind === 'heading' && peer < open.length - 1 && count.style !== 'I.';
  return [count, peer < 0 || opensInnerList ? open.length : peer];
}

/** A PDF may run a heading together with its paragraph. The heading is then known by its turn in the sequence. */
function runInTitle(open: readonly Block[], line: Line, marker: Marker | undefined): string | undefined {
  const isNext = (kind: Block['kind']): boolean =>
    open.some((block) => block.kind === kind && marker?.counts.some((count) => follows(block, count)));
  if (line.isHeading === false || line.text.includes('?') || !isNext('heading') || isNext('item'))
    return undefined;
  return TITLE_CASE_OPENING.exec(marker!.rest)?.[0].trim();
}

/** An unnumbered heading stands under the numbered one before it, and ends at the next heading of any kind. */
function closeFor(open: Block[], marker: Marker | undefined): void {
  while (open.at(-1)?.kind === 'item') open.pop();
  const isTopLevel = open[0] !== undefined && !open[0].marker;
  if (isTopLevel && (!marker || (marker.counts[0]!.style === 'I.' && open.length === 1))) open.length = 0;
  else if (open.length > 1 && !open.at(-1)!.marker) open.pop();
}

export function blocksOf(lines: readonly Line[]): Block[] {
  const [top, open]: [Block[], Block[]] = [[], []];
  const markers = lines.map(({ text }) => markerOf(text));
  for (const [at, line] of lines.entries()) {
    const marker = markers[at];
    const last = open.at(-1);
    const title = isHeading(line, marker) ? (marker?.rest ?? line.text) : runInTitle(open, line, marker);
    if (!marker && title === undefined) {
      const awaitsText = last?.marker?.saysQuestion && !/[.?]/.test(last.text);
      const carriesOn =
        last?.kind === 'item' &&
        last.lines.at(-1) === lines[at - 1] &&
        (awaitsText || /^[a-z]/.test(line.text));
      if (carriesOn) last.text = `${last.text}${awaitsText && last.text ? ':' : ''} ${line.text}`.trim();
      (carriesOn ? last : open.findLast(({ kind }) => kind === 'heading'))?.lines.push(line);
      continue;
    }
    const kind = title === undefined ? 'item' : 'heading';
    if (kind === 'heading') closeFor(open, marker);
    // After a paragraph of prose, a list that is not taken up again has ended.
    else if (
      !markers[at - 1] &&
      !open.some((block) => block.kind === 'item' && resumes(block, marker!)) &&
      !isUnder(last, lines[at - 1])
    )
      while (open.at(-1)?.kind === 'item') open.pop();
    const [count, depth] = marker ? placeOf(open, kind, marker, markers[at + 1]) : [undefined, open.length];
    open.length = depth;
    const block: Block = {
      kind,
      marker,
      count,
      text: title?.replace(/:$/, '') ?? marker!.rest,
      lines: [line],
      blocks: [],
    };
    (open.at(-1)?.blocks ?? top).push(block);
    open.push(block);
  }
  return top;
}

const resumes = (block: Block, { counts }: Marker): boolean =>
  counts.some((count) => count.style === block.count?.style && count.ordinal !== 1);

/** The line is the item's own, or a footnote that the text edition prints after it. */
const isUnder = (item: Block | undefined, line: Line | undefined): boolean =>
  line !== undefined && (item?.lines.at(-1) === line || /^\d+ /.test(line.text));
