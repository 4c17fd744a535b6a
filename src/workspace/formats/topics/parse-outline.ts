// Turns the text of topics.yaml into an outline. Every mistake is reported with its line and its remedy.

import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  type Scalar,
  type YAMLError,
} from 'yaml';
import { suggestion } from '../../../../graph/nearest.ts';
import { parse, QueryTooLarge } from '../../../../rules/language/parse.ts';
import { Outline, type Topic } from '../../../../rules/topics/topic.ts';
import { newerFormatError, type PipelineError } from '../../../errors.ts';
import { oneLine } from '../../../safe-text.ts';
import { canonicalId, isSafeId, quoted } from '../../paths/ids.ts';
import { TOPICS_FILE } from '../../paths/layout.ts';
import { badOutline } from './bad-outline.ts';
import { idFromTitle, isTopicId, TOPIC_ID_RULE } from './topic-ids.ts';

const VERSION = 1;
const FILE_KEYS = ['version', 'topics'];
export const TOPIC_KEYS = [
  'id',
  'title',
  'description',
  'dockets',
  'query',
  'response',
  'notice',
  'topics',
] as const satisfies readonly (keyof Topic)[];

const EXAMPLE = 'For example:\n  topics:\n    - id: fees\n      title: Late fees';
const SINGLE_QUOTES = `Put the whole value in single quotes, as in query: '"late fee" OR penalty'. Write an apostrophe in it twice.`;

/** What people type by hand and YAML refuses, told by the line's text. The first that matches gives the remedy. */
const TYPING_MISTAKES: readonly (readonly [line: RegExp, remedy: string])[] = [
  [/^ *\t/, 'Indent with spaces. YAML allows no tabs there.'],
  [/^```/, 'Delete the lines with ``` on them, which belong to Markdown.'],
  [
    /^[ -]*(?:\w+:)?[^\S ]/,
    'Use ordinary spaces. This line has another kind, as text pasted from a page does.',
  ],
  [/^(?:<{7}|={7}|>{7})/, 'Resolve the merge conflict, and delete its marker lines.'],
  [/^[ -]*\w+:[^\s]/, 'Put a space after the colon.'],
  [/^[ -]*\w+: +(?:["'[{*&!%@`]|.*:(?: |$))/, SINGLE_QUOTES],
];

function remedyFor({ code }: YAMLError, line: string): string {
  if (code === 'DUPLICATE_KEY') return 'Remove one of the two, or start the next topic with "- id:".';
  if (code === 'MULTIPLE_DOCS') return 'Remove the line "---", and keep one list of topics.';
  const mistake = TYPING_MISTAKES.find(([pattern]) => pattern.test(line));
  return mistake?.[1] ?? 'Check the indentation and quotes there. The keys of one topic must line up.';
}

const isBlank = (node: Node | undefined): boolean =>
  !node || (isScalar(node) && (node.value === null || String(node.source).trim() === ''));

class OutlineReader {
  readonly document: Document;
  readonly warnings: string[] = [];
  readonly #lines = new LineCounter();
  /** The line of each id so far, by the id in lower case. */
  readonly #idLines = new Map<string, number>();

  constructor(text: string) {
    this.document = parseDocument(text, { lineCounter: this.#lines, prettyErrors: false });
    const unknownTags = this.document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED');
    const [error] = [...this.document.errors, ...unknownTags];
    if (!error) return;
    const { line } = this.#lines.linePos(error.pos[0]);
    const remedy = remedyFor(error, text.split(/\r?\n/)[line - 1] ?? '');
    throw badOutline(`This is not valid YAML: ${oneLine(error.message.split(';')[0]!)}.`, remedy, line);
  }

  topics(): Topic[] {
    const root = this.#resolved(this.document.contents);
    if (isBlank(root)) return [];
    if (!isMap(root)) throw this.#mistake(root, 'The file must start with the key "topics:".', EXAMPLE);
    // The version comes first, because a later version may have other keys.
    this.#checkVersion(this.#resolved(root.get('version', true)));
    return this.#topicsIn(this.#fieldsOf(root, FILE_KEYS).get('topics'));
  }

  #lineOf(node: unknown): number {
    return this.#lines.linePos((node as Node | undefined)?.range?.[0] ?? 0).line;
  }

  #mistake(node: unknown, cause: string, remedy: string): PipelineError {
    return badOutline(cause, remedy, this.#lineOf(node));
  }

  #warn(node: Node, message: string): void {
    this.warnings.push(`${TOPICS_FILE}, line ${this.#lineOf(node)}: ${oneLine(message)}`);
  }

  #resolved(node: unknown): Node | undefined {
    if (!isAlias(node)) return (node ?? undefined) as Node | undefined;
    const target = node.resolve(this.document);
    if (!target)
      throw this.#mistake(node, 'YAML takes a value that starts with * for a reference.', SINGLE_QUOTES);
    return target;
  }

  #checkVersion(node: Node | undefined): void {
    if (isBlank(node)) return;
    const version = Number(this.#text(node!, 'version'));
    if (version > VERSION) throw newerFormatError(TOPICS_FILE, version, VERSION);
    if (version !== VERSION)
      throw this.#mistake(node, `The version must be ${VERSION}.`, 'Remove this line.');
  }

  /** Leaves out the keys that have no value. */
  #fieldsOf(map: Node, known: readonly string[]): Map<string, Node> {
    if (!isMap(map)) throw this.#mistake(map, 'A topic must have an id and a title.', EXAMPLE);
    const fields = new Map<string, Node>();
    for (const { key, value } of map.items) {
      const [name, node] = [String(key), this.#resolved(value)];
      if (!known.includes(name))
        throw this.#mistake(key, `There is no key ${quoted(name)} here.`, suggestion(name, known));
      if (!isBlank(node)) fields.set(name, node!);
    }
    return fields;
  }

  /** Takes a value as it was typed, so that the id 1.10 is not the number 1.1. */
  #text(node: Node, key: string): string {
    if (!isScalar(node)) {
      const remedy = key === 'query' ? `Join alternatives with OR. ${SINGLE_QUOTES}` : SINGLE_QUOTES;
      throw this.#mistake(
        node,
        `The ${key} must be text, and is a ${isSeq(node) ? 'list' : 'mapping'}.`,
        remedy,
      );
    }
    if (node.type === 'PLAIN' && /^\S/.test(node.comment ?? ''))
      this.#warn(
        node,
        `The ${key} ends at the #, which starts a comment. To keep the rest, put it all in quotes.`,
      );
    return String(node.source).trim();
  }

  #topicsIn(list: Node | undefined): Topic[] {
    if (!list) return [];
    if (!isSeq(list)) throw this.#mistake(list, 'The topics must be a list, with "- " before each.', EXAMPLE);
    const entries = list.items.map((item) => this.#resolved(item));
    return entries.filter((entry) => !isBlank(entry)).map((entry) => this.#topic(entry!));
  }

  #topic(entry: Node): Topic {
    const fields = this.#fieldsOf(entry, TOPIC_KEYS);
    const read = <Value>(key: keyof Topic, parse: (node: Node, key: string) => Value): Value | undefined =>
      fields.has(key) ? parse(fields.get(key)!, key) : undefined;
    const text = (node: Node, key: string): string => this.#text(node, key);
    const [id, title] = [read('id', (node) => this.#id(node)), read('title', text)];
    if (!id) throw this.#mistake(entry, 'This topic has no id.', `Add "id: ${idFromTitle(title ?? '')}".`);
    if (!title)
      throw this.#mistake(entry, `The topic ${id} has no title.`, 'Add a line "title:" with its name.');
    const optional = Object.entries({
      description: read('description', text),
      dockets: read('dockets', (node) => this.#dockets(node)),
      query: read('query', (node) => this.#query(node)),
      response: read('response', text),
      notice: read('notice', (node) => this.#notice(node)),
    }).filter(([, value]) => value !== undefined);
    return { id, title, ...Object.fromEntries(optional), topics: this.#topicsIn(fields.get('topics')) };
  }

  #id(node: Node): string {
    const id = this.#text(node, 'id');
    if (!isTopicId(id))
      throw this.#mistake(node, `${quoted(id)} cannot be an id.`, `${TOPIC_ID_RULE} Try ${idFromTitle(id)}.`);
    const earlier = this.#idLines.get(id.toLowerCase());
    if (earlier !== undefined)
      throw this.#mistake(
        node,
        `The id ${id} is already used on line ${earlier}.`,
        'Give each topic its own id.',
      );
    this.#idLines.set(id.toLowerCase(), this.#lineOf(node));
    return id;
  }

  #dockets(node: Node): string[] | undefined {
    const items = isSeq(node) ? node.items.map((item) => this.#resolved(item)!) : [node];
    const dockets = items.map((item) => {
      const typed = this.#text(item, 'docket');
      if (isSafeId(typed)) return typed;
      if (isSafeId(canonicalId(typed)) && !/\s/.test(typed)) return canonicalId(typed);
      const remedy = 'List ids, as in dockets: [CFPB-2023-0038, CMS-2022-0163].';
      throw this.#mistake(item, `${quoted(typed)} is not a docket's id.`, remedy);
    });
    return dockets.length > 0 ? dockets : undefined;
  }

  #query(node: Node): string {
    const query = this.#text(node, 'query');
    try {
      const { terms, notices } = parse(query);
      if (terms.length === 0)
        throw this.#mistake(node, 'The query only says what to leave out.', 'Add a word to find.');
      for (const notice of notices) this.#warn(node, notice);
    } catch (error) {
      throw error instanceof QueryTooLarge ? this.#mistake(node, error.message, 'Shorten it.') : error;
    }
    if (
      (node as Scalar).type === 'QUOTE_DOUBLE' &&
      /^(?!.*\b(?:AND|OR|NOT)\b)[\w']+(?: [\w']+)+$/.test(query)
    )
      this.#warn(
        node,
        `YAML drops these quotes, so the words may stand apart. For the phrase, write '"${query}"'.`,
      );
    return query;
  }

  #notice(node: Node): Topic['notice'] {
    if (isMap(node)) return node.toJS(this.document) as Topic['notice'];
    throw this.#mistake(
      node,
      'The notice must be a mapping.',
      'Remove it, or run: pipeline topics --from-notice',
    );
  }
}

/** The document has the user's comments and layout, for an edit to keep. */
export function parseOutline(text: string): { outline: Outline; document: Document } {
  const reader = new OutlineReader(text);
  return { outline: new Outline(reader.topics(), reader.warnings), document: reader.document };
}
