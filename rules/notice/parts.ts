// A notice's parts: its sections, its questions, and the sections of the regulations that it would change.

import { bodyOf } from './body.ts';
import { type Line, linesOf, type StoredNotice } from './lines.ts';
import { type Block, blocksOf } from './nesting.ts';

export interface Part {
  readonly kind: 'section' | 'question' | 'regulation';
  /** Names the part within its notice, as `III.A.2`, `II.b Q6.i` or `§ 418.22`. */
  readonly key: string;
  /** What a letter would cite: `III.A.2`, `6.i` or `418.22`. Empty if the notice gives the part no number. */
  readonly number: string;
  /** A section's title, or a question's whole text. */
  readonly text: string;
  /** The paragraphs that are in this part and in none of its own parts. */
  readonly lines: readonly Line[];
  readonly parent: Part | undefined;
  readonly parts: Part[];
}

export interface Notice {
  readonly id: string;
  readonly volume: number | undefined;
  readonly startPage: number | undefined;
  /** Every paragraph, whether or not it is in a part. */
  readonly lines: readonly Line[];
  readonly parts: readonly Part[];
}

const REQUEST =
  /\?|^(?:please|describe|discuss|explain|identify|provide|comment on)\b|\b(?:seeks?|seeking|requests?|requesting|invites?|solicits?|soliciting|welcomes?) (?:\w+ ){0,2}(?:comments?|input|feedback)\b/i;
const ASKS_FOR_COMMENT =
  /\bquestions?\b|\b(?:requests?|solicitations?) (?:for|of) (?:\w+ )?comments?|seeks? comment|comment solicitation/i;
const FILING_STEPS =
  /\b(?:submit\w*|submission of|fil(?:e|ing)|prepar\w+|send\w*|view\w*|inspection of) (?:\w+ ){0,2}comments?\b|^(?:public participation|comments? (?:invited|procedures?|instructions)|how to comment|written comments$|instructions$|addresses$|electronic (?:access|availability|filing)|signing authority|table of contents|privacy act$|confidential business information|(?:list of |table of )?(?:acronyms|abbreviations))|\bcopy of this document/i;
const CFR_PART = /^PART (\d+[A-Za-z]?) ?(?:—|--|–) ?(.+)/;
const CFR_SECTION = /^(?:§|Sec\.) ?(\d+[a-z]?\.\d+[\w()–-]*)\s*((?:[A-Z[].{0,200})?)$/;

export const slugOf = (text: string, words: number): string =>
  (
    text
      .toLowerCase()
      .normalize('NFKD')
      .replaceAll(/['’\p{M}]/gu, '')
      .match(/[a-z\d]+/g) ?? []
  )
    .filter((word) => !/^(?:an?|and|for|in|of|on|or|the|to|that|would|proposed|proposals?)$/.test(word))
    .slice(0, words)
    .join('-');

export const flatten = (parts: readonly Part[]): Part[] =>
  parts.flatMap((part) => [part, ...flatten(part.parts)]);

export const lineageOf = (part: Part | undefined): Part[] => (part ? [...lineageOf(part.parent), part] : []);

const asks = (block: Block): boolean =>
  (block.kind === 'item' && (block.marker!.saysQuestion || REQUEST.test(block.text))) ||
  block.blocks.some(asks);

const allLinesOf = (block: Block): Line[] => [...block.lines, ...block.blocks.flatMap(allLinesOf)];

/** Returns the items that are numbered in one sequence with an item. */
function listOf(item: Block, siblings: readonly Block[]): Block[] {
  const alike = siblings.filter(({ kind, count }) => kind === 'item' && count!.style === item.count!.style);
  const at = alike.indexOf(item);
  const first = alike.findLastIndex(({ count }, place) => place <= at && count!.ordinal === 1);
  const next = alike.findIndex(({ count }, place) => place > at && count!.ordinal === 1);
  return alike.slice(Math.max(first, 0), next < 0 ? undefined : next);
}

/** In a numbered list of questions every item is one, even if it is worded as a statement. */
function isQuestion(item: Block, siblings: readonly Block[], parent: Part | undefined): boolean {
  if (parent?.kind === 'question' || asks(item)) return true;
  if (!item.marker!.label) return false;
  const list = listOf(item, siblings);
  const isAnnounced = ASKS_FOR_COMMENT.test(parent?.text ?? '') && !FILING_STEPS.test(parent!.text);
  return isAnnounced || list.filter(asks).length * 2 >= list.length;
}

/** An unnumbered heading is a part only if it has questions, or if the notice numbers no heading. */
function isSection(heading: Block, isNumbered: boolean): boolean {
  const hasQuestions = heading.blocks.some((block) =>
    block.kind === 'heading' ? isAsking(block) : asks(block),
  );
  if (FILING_STEPS.test(heading.text) && !hasQuestions) return false;
  const isSignature =
    heading.lines.length + heading.blocks.length === 1 || /^(?:Dated|Signed|Issued)\b/.test(heading.text);
  const hasNumberedSections = heading.blocks.some(({ kind }) => kind === 'heading');
  return heading.marker !== undefined || hasQuestions || hasNumberedSections || (!isNumbered && !isSignature);
}

const isAsking = (heading: Block): boolean =>
  !FILING_STEPS.test(heading.text) && (asks(heading) || ASKS_FOR_COMMENT.test(heading.text));

class PartMaker {
  readonly #keys = new Set<string>();
  readonly #isNumbered: boolean;

  constructor(isNumbered: boolean) {
    this.#isNumbered = isNumbered;
  }

  make(fields: Omit<Part, 'parts'>): Part {
    let { key } = fields;
    for (let repeat = 2; this.#keys.has(key); repeat++) key = `${fields.key} (${repeat})`;
    this.#keys.add(key);
    return { ...fields, key, parts: [] };
  }

  /** The lines of a block that is no part are added to `parentLines`. */
  partsOf(blocks: readonly Block[], parent: Part | undefined, parentLines: Line[]): Part[] {
    const parts: Part[] = [];
    for (const block of blocks) {
      const isPart =
        block.kind === 'item' ? isQuestion(block, blocks, parent) : isSection(block, this.#isNumbered);
      if (!isPart) {
        for (const line of allLinesOf(block)) parentLines.push(line);
        continue;
      }
      const lines = [...block.lines];
      const part = this.make({
        ...namesOf(block, parent, parts.length + 1),
        text: block.text,
        lines,
        parent,
      });
      part.parts.push(...this.partsOf(block.blocks, part, lines));
      parts.push(part);
    }
    return parts;
  }
}

function namesOf(
  { kind, marker, text }: Block,
  parent: Part | undefined,
  position: number,
): Pick<Part, 'kind' | 'key' | 'number'> {
  const label = marker?.label ?? '';
  const under = (name: string): string => (parent ? `${parent.key} ${name}` : name);
  // A label such as "2.1" or "3a" already holds its parent's.
  const own = (above: string | undefined): string =>
    !above || /\d./.test(label.replace(/^\d+$/, '')) ? label : `${above}.${label}`;
  if (kind === 'heading') {
    const number = label && own(parent?.number);
    return {
      kind: 'section',
      number,
      key: number && (!parent || parent.number) ? number : under(number || slugOf(text, 4)),
    };
  }
  if (parent?.kind !== 'question')
    return { kind: 'question', number: label, key: under(`Q${label || position}`) };
  return {
    kind: 'question',
    number: label && parent.number && own(parent.number),
    key: `${parent.key}.${label || position}`,
  };
}

function regulationsOf(lines: readonly Line[], maker: PartMaker): Part[] {
  const parts: Part[] = [];
  const seen = new Map<string, Line[]>();
  let open: Line[] = [];
  for (const [at, line] of lines.entries()) {
    const isHeading = line.isHeading !== false;
    const [, cfrPart, name] = (isHeading && CFR_PART.exec(line.text)) || [];
    const [, number, title] = (isHeading && CFR_SECTION.exec(line.text)) || [];
    if (cfrPart) {
      open = [];
      parts.push(
        maker.make({
          kind: 'regulation',
          key: `Part ${cfrPart}`,
          number: '',
          text: name!,
          lines: open,
          parent: undefined,
        }),
      );
    } else if (number && seen.has(number)) open = seen.get(number)!;
    else if (number) {
      seen.set(number, (open = []));
      const parent = parts.findLast((part) => !part.number);
      // XML gives the number and the title as two paragraphs.
      const text = (title || (lines[at + 1]?.text ?? '')).replace(/\.$/, '');
      (parent?.parts ?? parts).push(
        maker.make({ kind: 'regulation', key: `§ ${number}`, number, text, lines: open, parent }),
      );
    }
    open.push(line);
  }
  return parts;
}

export function readNotice(stored: StoredNotice): Notice {
  const { volume, lines } = linesOf(stored);
  const { preamble, regulatoryText } = bodyOf(lines);
  const blocks = blocksOf(preamble);
  const maker = new PartMaker(blocks.some(({ kind, marker }) => kind === 'heading' && marker));
  return {
    id: stored.id,
    volume,
    startPage: stored.startPage ?? lines[0]?.page ?? undefined,
    lines,
    parts: [...maker.partsOf(blocks, undefined, []), ...regulationsOf(regulatoryText, maker)],
  };
}
