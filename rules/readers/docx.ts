// Word documents: body, tables, text boxes, notes, comments, headers and footers.

import { type Attributes, OfficePackage, type XmlListener } from './office-package.ts';
import { type Budget, type Content, isDamage, loaded, type Reader, unpaged } from './reader.ts';
import { TextFlow } from './text-flow.ts';
import { isWordless } from './wordless.ts';

// They follow the body, so that a citation's paragraph 1 is the letter's first paragraph.
const AFTER_BODY = ['footnotes', 'endnotes', 'comments', 'diagramData', 'header', 'footer'];

// Tracked deletions, formatting (whose tab stops are not tabs), and second copies of text boxes.
const SKIPPED = new Set(['w:del', 'w:moveFrom', 'w:pPr', 'w:rPr', 'mc:Fallback']);

// A quarter of a letter page, in square EMUs. A picture this big may be a pasted scan or table.
const LARGE_PICTURE_AREA = (8.5 * 11 * 914_400 ** 2) / 4;

class WordPart implements XmlListener {
  readonly flow = new TextFlow();
  readonly pictures: { id: string; large: boolean }[] = [];
  #skipDepth = 0;
  #inText = false;
  #pictureArea = 0;

  open(tag: string, attributes: Attributes): void {
    if (this.#skipDepth > 0 || SKIPPED.has(tag)) {
      this.#skipDepth++;
      return;
    }
    switch (tag) {
      case 'w:t':
      case 'm:t':
      case 'a:t':
        this.#inText = true;
        return;
      case 'w:p':
      case 'a:p':
        return this.flow.open('paragraph');
      case 'w:tr':
        return this.flow.open('row');
      case 'w:tc':
        return this.flow.open('cell');
      case 'w:tab':
      case 'w:ptab':
        return this.flow.write('\t');
      case 'w:br':
      case 'w:cr':
      case 'a:br':
        return this.flow.write('\n');
      case 'w:noBreakHyphen':
        return this.flow.write('-');
      case 'w:sym':
        return this.flow.write(' ');
      case 'wp:extent':
        this.#pictureArea = Number(attributes.cx) * Number(attributes.cy);
        return;
      case 'a:blip':
      case 'v:imagedata': {
        const id = attributes['r:embed'] ?? attributes['r:id'];
        if (id) this.pictures.push({ id, large: this.#pictureArea >= LARGE_PICTURE_AREA });
        this.#pictureArea = 0;
      }
    }
  }

  close(tag: string): void {
    this.#inText = false;
    if (this.#skipDepth > 0) this.#skipDepth--;
    else if (tag === 'w:p' || tag === 'a:p' || tag === 'w:tr' || tag === 'w:tc') this.flow.close();
  }

  text(text: string): void {
    if (this.#inText) this.flow.write(text);
  }
}

function readParts(file: OfficePackage): Content {
  const parse = (part: string): WordPart => {
    const listener = new WordPart();
    file.parse(part, listener);
    return listener;
  };
  const main = file.has('word/document.xml') ? 'word/document.xml' : 'word/document2.xml';
  const links = file.linksOf(main);
  const linked = (kind: string): string[] =>
    links
      .filter((link) => link.kind === kind)
      .map(({ part }) => part)
      .toSorted();
  const body = parse(main);
  const bodyText = body.flow.text();
  const otherTexts = AFTER_BODY.flatMap(linked).map((part) => parse(part).flow.text());
  const text = [bodyText, ...new Set(otherTexts)].join('\n\n');
  if (!body.flow.sawParagraph) throw new Error('the body uses other tag names');

  const onlyPictures = isWordless(bodyText);
  const pictures = body.pictures
    .filter(({ large }) => large || onlyPictures)
    .flatMap(({ id }) => links.find((link) => link.id === id)?.part ?? []);
  const inserted = [...linked('aFChunk'), ...linked('package'), ...new Set(pictures)];
  return { ...unpaged(text), members: inserted.map((part) => file.member(part)) };
}

// Mammoth's raw text joins words across soft breaks and drops footnotes, and its HTML does not.
async function readWithMammoth(buffer: Buffer): Promise<Content> {
  const { default: mammoth } = await loaded(import('mammoth'));
  const { htmlToText } = await loaded(import('./html-text.ts'));
  const convertImage = mammoth.images.imgElement(() => Promise.resolve({ src: '' }));
  const { value } = await mammoth.convertToHtml({ buffer }, { convertImage });
  return unpaged(htmlToText(value));
}

export const reader: Reader = {
  read(bytes: Buffer, budget: Budget) {
    try {
      return readParts(new OfficePackage(bytes, budget));
    } catch (error) {
      if (!isDamage(error)) throw error;
      return readWithMammoth(bytes);
    }
  },
};
