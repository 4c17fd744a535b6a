// Reads the paragraphs of a memo in Word, with tracked changes accepted. A block quote is known by its style or indent.

import mammoth from 'mammoth';
import { leadsIntoBlock, type MemoParagraph, NAME_MARK_STYLE } from './paragraph.ts';

/** The parts of mammoth's document model that are read here. The package does not declare them. */
interface WordElement {
  readonly type: string;
  readonly children?: readonly WordElement[];
  readonly value?: string;
  readonly styleId?: string | null;
  readonly styleName?: string | null;
  readonly numbering?: object | null;
  readonly indent?: { readonly start: string | null; readonly end: string | null };
  readonly noteType?: string;
  readonly noteId?: string;
}

interface WordDocument extends WordElement {
  readonly notes: { resolve: (reference: WordElement) => { readonly body: readonly WordElement[] } | null };
}

const QUOTE_STYLE = /quot|block ?text/i;

const labelOf = ({ noteType, noteId }: WordElement): string => `${noteType}-${noteId}`;

function textOf(element: WordElement): string {
  if (element.type === 'noteReference') return `[^${labelOf(element)}]`;
  if (element.type === 'tab' || element.type === 'break') return ' ';
  const text = element.value ?? element.children?.map(textOf).join('') ?? '';
  // What a person types beside such a mark takes on its style, and must still be checked.
  return element.styleId === NAME_MARK_STYLE && text.length === 1 ? '' : text;
}

const allOf = (type: string, elements: readonly WordElement[] = []): WordElement[] =>
  elements.flatMap((element) => (element.type === type ? element : allOf(type, element.children)));

function paragraphsIn(elements: readonly WordElement[] | undefined, note?: string): MemoParagraph[] {
  const paragraphs: MemoParagraph[] = [];
  for (const element of allOf('paragraph', elements)) {
    const { styleId, styleName, numbering, indent } = element;
    const isIndented = !numbering && Number(indent?.start) > 0;
    const isBlock =
      QUOTE_STYLE.test(styleName ?? styleId ?? '') ||
      (isIndented && (Number(indent?.end) > 0 || leadsIntoBlock(paragraphs.at(-1))));
    const text = textOf(element).trim();
    if (text) paragraphs.push({ text, isBlock, note });
  }
  return paragraphs;
}

export async function wordParagraphs(buffer: Buffer): Promise<MemoParagraph[]> {
  let paragraphs: MemoParagraph[] = [];
  function transformDocument(document: WordDocument): WordDocument {
    const notes = allOf('noteReference', document.children).flatMap((reference) =>
      paragraphsIn(document.notes.resolve(reference)?.body, labelOf(reference)),
    );
    paragraphs = [...paragraphsIn(document.children), ...notes];
    return { ...document, children: [] };
  }
  await mammoth.convertToHtml({ buffer }, { transformDocument });
  return paragraphs;
}
