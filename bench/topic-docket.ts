// Invents a docket whose paragraphs are on known topics, with its notice, its outline and a sheet of its coding.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { POSITIONS } from '../rules/topics/position.ts';
import { MirrorFolder } from '../test/support/mirror.ts';
import type { Writer } from './form-letters.ts';
import { PROPOSAL, SentenceWriter } from './mirror.ts';
import { ATTACHMENT, commentsOf, docketId, type WorkspaceShape } from './workspace.ts';

export const DOCKET = docketId(0);
export const TOPICS = 50;
export const CODER = 'coder';

const NOTICE = '2026-01234';
const QUESTIONS = 25;
const CAMPAIGN_SHARE = 0.4;
const LONG_LETTER_SHARE = 0.005;
const ATTACHED_SHARE = 0.25;
const ORGANIZATION_SHARE = 0.03;
const WORDS_OF_A_TOPIC = 12;

/** Topic 0 is the commonest, and is in the form letter. */
export const topicId = (topic: number): string => `topic-${topic}`;

const wordOf = (topic: number, index: number): string => `t${topic}x${index}`;
const questionOn = (topic: number): string =>
  `How should the agency treat ${wordOf(topic, 0)} ${wordOf(topic, 1)}, and what would ${wordOf(topic, 2)} cost?`;

interface Paragraph {
  readonly text: string;
  /** What a coder would take from the paragraph. */
  readonly excerpt?: { readonly topic: string; readonly quote: string; readonly position: string };
}

interface Letter {
  readonly id: string;
  readonly text: string;
  /** Empty for every copy of the form letter but the first. */
  readonly paragraphs: readonly Paragraph[];
}

/** Seven in ten such paragraphs have the phrase that the topic's query finds, and one in twenty cites a question. */
function paragraphOn(writer: Writer, topic: number): Paragraph {
  const words = Array.from({ length: 5 }, () => wordOf(topic, writer.between(2, WORDS_OF_A_TOPIC)));
  if (writer.random() < 0.7) words.push(wordOf(topic, 0), wordOf(topic, 1));
  const quote = `${words.join(' ')} ${writer.prose(writer.between(10, 30))}`;
  const citation = topic < QUESTIONS && writer.random() < 0.05 ? `On Question ${topic + 1}, ` : '';
  return {
    text: `${citation}${writer.prose(writer.between(10, 40))} ${quote}`,
    excerpt: { topic: topicId(topic), quote, position: POSITIONS[writer.between(0, POSITIONS.length - 1)]! },
  };
}

/** A smaller docket is the start of a larger one. */
function* lettersOf(comments: number): Generator<Letter> {
  const writer = new SentenceWriter();
  const formLetter = [0, 1, 2].map((topic) => paragraphOn(writer, topic));
  const ownParagraph = (): Paragraph =>
    writer.random() < 0.5
      ? paragraphOn(writer, Math.floor((TOPICS + 1) ** writer.random()) - 1)
      : { text: writer.prose(writer.between(25, 75)) };
  const textsOf = (paragraphs: readonly Paragraph[]): string[] => paragraphs.map(({ text }) => text);

  let isFirst = true;
  for (const { id } of commentsOf({ comments })) {
    const kind = writer.random();
    if (isFirst || kind < CAMPAIGN_SHARE) {
      yield { id, text: writer.copyOf(textsOf(formLetter)), paragraphs: isFirst ? formLetter : [] };
    } else {
      const length = kind > 1 - LONG_LETTER_SHARE ? 60 : writer.between(1, 5);
      const paragraphs = Array.from({ length }, ownParagraph);
      yield { id, text: textsOf(paragraphs).join('\n\n'), paragraphs };
    }
    isFirst = false;
  }
}

/** Returns the id of a comment that is in no group. */
export function ownLetterId(comments: number): string {
  for (const { id, paragraphs } of lettersOf(comments)) if (paragraphs.length === 5) return id;
  throw new Error('There are too few comments for one to be a letter of its own.');
}

export function writeNotice(folder: string): void {
  const writer = new SentenceWriter(2);
  const background = Array.from({ length: 300 }, () => `<P>${writer.prose(100)}</P>`);
  const questions = Array.from({ length: QUESTIONS }, (_, at) => `<P>${at + 1}. ${questionOn(at)}</P>`);
  const notices = join(folder, 'data/rules', DOCKET);
  mkdirSync(notices, { recursive: true });
  writeFileSync(
    join(notices, `${NOTICE}.xml`),
    `<PRORULE><PRTPAGE P="100"/><SUPLINF><HD SOURCE="HD1">I. Background</HD>${background.join('')}
<HD SOURCE="HD1">II. Questions</HD>${questions.join('')}</SUPLINF></PRORULE>`,
  );
}

export const POINTER = 'See attached file(s)';

/** Letters are attached as plain text. PDFs would take so long to read that they would hide the cost of suggestions. */
export function generateTopicMirror(folder: string, { comments }: WorkspaceShape): void {
  const mirror = new MirrorFolder(folder);
  const writer = new SentenceWriter(3);
  mirror.putDocket(DOCKET, { title: PROPOSAL.title });
  mirror.putDocument(DOCKET, `${DOCKET}-0001`, PROPOSAL);
  for (const { id, text } of lettersOf(comments)) {
    const content =
      writer.random() < ATTACHED_SHARE
        ? { comment: POINTER, files: { [ATTACHMENT]: text } }
        : { comment: text.replaceAll('\n', '<br/>') };
    const organization = writer.random() < ORGANIZATION_SHARE ? `${writer.name()} Association` : null;
    mirror.put(DOCKET, id, { ...content, organization, firstName: writer.name(), lastName: writer.name() });
  }
}

/** With `suggests`, every topic has a query, and half of them stand for the notice's questions. */
export function writeOutline(folder: string, { suggests }: { suggests: boolean }): void {
  const topics = Array.from({ length: TOPICS }, (_, topic) => {
    const [first, second, third, fourth] = [0, 1, 2, 3].map((index) => wordOf(topic, index));
    const phrase = `"${first} ${second}"`;
    const queries = [phrase, `${phrase} OR (${third} ${fourth})`, `${first}* w/5 ${second}`];
    return {
      id: topicId(topic),
      title: `Topic ${topic}`,
      ...(suggests && { query: queries[topic % queries.length] }),
      ...(suggests && topic < QUESTIONS && { notice: { document: NOTICE, part: `II Q${topic + 1}` } }),
    };
  });
  writeFileSync(join(folder, 'topics.yaml'), JSON.stringify({ topics }));
}

/** Writes the coding of a reader who began at the first comment, and stopped after that many excerpts. */
export function writeCoding(path: string, comments: number, excerpts: number): void {
  const rows = [];
  for (const { id, paragraphs } of lettersOf(comments)) {
    for (const { excerpt } of paragraphs) if (excerpt) rows.push({ id, ...excerpt, read: 'yes' });
    if (rows.length >= excerpts) break;
  }
  writeFileSync(path, stringify(rows.slice(0, excerpts), { header: true }));
}
