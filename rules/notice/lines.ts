// Reads a notice's stored passages, from XML, HTML or PDF, as whole paragraphs with their printed pages.

import { beforeTurn } from '../document/flows.ts';
import { paragraphsOf } from '../document/paragraphs.ts';
import type { Passage } from '../passages.ts';

/** A notice as the index holds it. */
export interface StoredNotice {
  readonly id: string;
  readonly volume?: number | null;
  readonly startPage?: number | null;
  readonly passages: readonly Passage[];
}

export interface Line {
  text: string;
  /** The printed pages on which the paragraph starts and ends. */
  readonly page: number | null;
  lastPage: number | null;
  /** Undefined when the format does not tell. */
  readonly isHeading: boolean | undefined;
  readonly isNote: boolean;
}

export interface NoticeLines {
  readonly volume: number | undefined;
  readonly lines: readonly Line[];
}

const RUNNING_HEAD = /^(\d+)?\s*Federal Register\s*\/\s*Vol\. (\d+),.*?(?:\s(\d+))?$/s;
// A PDF may run a list together, and some notices print one so: "…the cost? 2. Who would pay?"
const NEXT_QUESTION = /(?<=\?|questions:) (?=(?:\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)]|•) [A-Z])/;
const FILING_LINE = /\[FR Doc\.?\s*([\w–-]+)/;

/** A printed page also holds the end of the notice before, and the start of the next. Each ends with its number. */
function ownLines(lines: readonly Line[], id: string): readonly Line[] {
  const notices: Line[][] = [[]];
  for (const line of lines) {
    notices.at(-1)!.push(line);
    const number = FILING_LINE.exec(line.text)?.[1]?.replaceAll('–', '-');
    if (number === id && notices.at(-1)!.length > 2) return notices.at(-1)!;
    if (number) notices.push([]);
  }
  return notices.reduce((longest, one) => (one.length > longest.length ? one : longest));
}

const apart = (line: Line): Line[] => line.text.split(NEXT_QUESTION).map((text) => ({ ...line, text }));

export function linesOf(notice: StoredNotice): NoticeLines {
  // In XML every paragraph has a number, and a heading has none.
  const isXml = notice.passages.some(({ anchor }) => anchor?.startsWith('p-'));
  const [lines, notes]: [Line[], Line[]] = [[], []];
  let volume = notice.volume ?? undefined;
  for (const passage of notice.passages) {
    const paragraphs = paragraphsOf(passage);
    const head = paragraphs
      .map(({ kind, text }) => kind === 'furniture' && RUNNING_HEAD.exec(text))
      .find(Boolean);
    if (head) volume ??= Number(head[2]);
    const page = passage.attachment === null ? passage.page : (head && Number(head[1] ?? head[3])) || null;
    // XML and the text edition keep a paragraph whole, so it runs on to the page where the next one starts.
    if (passage.anchor && lines.length > 0) lines.at(-1)!.lastPage = page;
    for (const { kind, continues, text } of paragraphs) {
      if (kind === 'furniture') continue;
      const flow = kind === 'note' ? notes : lines;
      const open = continues && flow.at(-1);
      if (open) {
        [open.text, open.lastPage] = [beforeTurn(open.text, continues) + text, page];
        continue;
      }
      const isTable = kind === 'row' || (isXml && text.includes('\n'));
      const isHeading = isXml ? !passage.anchor?.startsWith('p-') : kind === 'heading' || undefined;
      flow.push({
        text: text.replaceAll(/\s+/g, ' ').trim(),
        page,
        lastPage: page,
        isHeading: isTable ? false : isHeading,
        isNote: kind === 'note',
      });
    }
  }
  return { volume, lines: [...ownLines(lines, notice.id).flatMap(apart), ...notes] };
}
