// Invents a mirror of dockets. Two comments in five are copies of form letters, and one in four has a PDF.

import { pdf } from '../test/support/documents.ts';
import { instant, type InventedComment, MirrorFolder } from '../test/support/mirror.ts';
import { Writer } from './form-letters.ts';
import { commentsOf, docketId, type WorkspaceShape } from './workspace.ts';

export const PDF = 'attachment_1.pdf';

const VOCABULARY = 30_000;
const FORM_LETTERS = 20;
const FIRST_POSTED_MS = Date.parse('2026-06-01T12:00:00Z');
const BETWEEN_COMMENTS_MS = 5000;

const COMMONEST =
  `the of and to in that for is this be are we not on with as it have would will by or our rule from
  their should they more all has which these care proposed my an can people who health you at other also such if
  agency public costs than been access support many new use but services may small fees because state those need
  rural program under patients must families when time make only urge federal year there work including community
  provide data requirements change believe businesses impact clinics final could without increase burden law
  reduce standards protect concerns workers consider years important information ensure delay oppose comment`.split(
    /\s+/,
  );
const SYLLABLES = 'con ter pro men di la re ver sta ni com ple tion al ex for in ment su per'.split(' ');

const WORDS = Array.from(
  { length: VOCABULARY },
  (_, rank) =>
    COMMONEST[rank] ??
    rank.toString(SYLLABLES.length).replaceAll(/./g, (digit) => SYLLABLES[Number.parseInt(digit, 36)]!),
);

const capitalized = (text: string): string => text[0]!.toUpperCase() + text.slice(1);

/** Writes sentences whose common words are English, and whose rare words have the length of English ones. */
export class SentenceWriter extends Writer {
  override prose(words: number): string {
    const sentences: string[] = [];
    for (let left = Math.ceil(words); left > 0;) {
      const length = Math.min(left, this.between(8, 28));
      const chosen = Array.from({ length }, () => WORDS[Math.floor(VOCABULARY ** this.random()) - 1]);
      sentences.push(`${capitalized(chosen.join(' '))}.`);
      left -= length;
    }
    return sentences.join(' ');
  }

  paragraphs(count: number): string[] {
    return Array.from({ length: count }, () => this.prose(this.between(25, 80)));
  }

  name(): string {
    return capitalized(WORDS[this.between(COMMONEST.length, VOCABULARY - 1)]!);
  }
}

export interface MirroredComment {
  readonly docket: string;
  readonly id: string;
  readonly hasPdf: boolean;
  readonly modifyDate: string;
}

export function* mirroredComments(shape: WorkspaceShape): Generator<MirroredComment> {
  let index = 0;
  for (const { docket, id } of commentsOf(shape)) {
    const modifyDate = instant(FIRST_POSTED_MS + index * BETWEEN_COMMENTS_MS);
    yield { docket, id, hasPdf: index++ % 4 === 3, modifyDate };
  }
}

export const docketsOf = ({ dockets = 1 }: WorkspaceShape): string[] =>
  Array.from({ length: dockets }, (_, index) => docketId(index));

export const PROPOSAL = {
  documentType: 'Proposed Rule',
  title: 'Fees of rural clinics',
  modifyDate: '2026-05-01T12:00:00Z',
};

export function generateMirror(folder: string, shape: WorkspaceShape): void {
  const mirror = new MirrorFolder(folder);
  const writer = new SentenceWriter();
  const formLetters = Array.from({ length: FORM_LETTERS }, () => writer.paragraphs(3));
  for (const docket of docketsOf(shape)) {
    mirror.putDocket(docket, { title: PROPOSAL.title });
    mirror.putDocument(docket, `${docket}-0001`, PROPOSAL);
  }
  for (const { docket, id, hasPdf, modifyDate } of mirroredComments(shape)) {
    const text =
      writer.random() < 0.4
        ? writer.copyOf(formLetters[Math.floor(FORM_LETTERS ** writer.random()) - 1]!)
        : writer.paragraphs(writer.between(1, 3)).join('\n\n');
    const content: InventedComment = hasPdf
      ? { comment: 'See attached file(s)', files: { [PDF]: pdf([text, writer.paragraphs(4).join('\n\n')]) } }
      : { comment: text.replaceAll('\n', '<br/>') };
    const names = { firstName: writer.name(), lastName: writer.name() };
    mirror.put(docket, id, { ...content, ...names, modifyDate, postedDate: modifyDate });
  }
}
