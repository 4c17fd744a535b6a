// Adds topics to the text of topics.yaml. New lines are inserted, so that each of the user's lines stays as it is.

import { isDeepStrictEqual } from 'node:util';
import { Document, isMap, isScalar, isSeq, type Node, visit, type YAMLMap } from 'yaml';
import type { Outline, Topic } from '../../../../rules/topics/topic.ts';
import { PipelineError, usageError } from '../../../errors.ts';
import { parseOutline, TOPIC_KEYS } from './parse-outline.ts';
import { idFromTitle, topicNamed } from './topic-ids.ts';

/** Without an `id`, one is made from the title. */
export interface NewTopic extends Omit<Topic, 'id' | 'topics'> {
  readonly id?: string;
  readonly topics?: readonly NewTopic[];
}

export interface AddedTopics {
  /** The new topics, with their ids. */
  readonly added: readonly Topic[];
  /** The whole outline, with the new topics. */
  readonly outline: Outline;
}

const STYLE = { lineWidth: 0, flowCollectionPadding: false, singleQuote: true } as const;

const givenIds = (topics: readonly NewTopic[]): string[] =>
  topics.flatMap(({ id, topics: inner = [] }) => [...(id ? [id] : []), ...givenIds(inner)]);

/** Returns the topics as the file holds them: each with an id, its keys in order, and none that is empty. */
function entriesOf(topics: readonly NewTopic[], taken: Set<string>): object[] {
  return topics.map((topic) => {
    if (typeof topic.title !== 'string' || !topic.title.trim())
      throw usageError('A topic needs a title.', 'Give it one, such as "Late fees".');
    const id = topic.id || idFromTitle(topic.title, taken);
    taken.add(id.toLowerCase());
    const full = { ...topic, id, topics: topic.topics?.length ? entriesOf(topic.topics, taken) : undefined };
    return Object.fromEntries(TOPIC_KEYS.filter((key) => full[key]).map((key) => [key, full[key]]));
  });
}

function linesOf(value: unknown): string[] {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, { Seq: (_, list) => void (list.flow = list.items.every(isScalar)) });
  return document.toString(STYLE).trimEnd().split('\n');
}

/** Returns the mapping that holds the list to add to: the file's own, or a topic's. */
function holderIn(document: Document, outline: Outline, id: string | null): YAMLMap | undefined {
  if (id === null) return isMap(document.contents) ? document.contents : undefined;
  const list = holderIn(document, outline, outline.byId.get(id)!.parent)?.get('topics');
  const hasId = (entry: unknown): entry is YAMLMap =>
    isMap(entry) && entry.get('id', true)?.source?.trim() === id;
  return isSeq(list) ? list.items.find(hasId) : undefined;
}

/** Returns where a node's last value ends. A collection's own range takes in the comments after it. */
function endOf(node: unknown): number {
  if (isSeq(node) && !node.flow) return endOf(node.items.at(-1));
  if (isMap(node) && !node.flow) return endOf(node.items.at(-1)!.value ?? node.items.at(-1)!.key);
  return (node as Node).range![1];
}

/** Returns undefined where the file is written in braces and brackets, which leave no line to insert after. */
function inserted(text: string, holder: YAMLMap | undefined, entries: readonly object[]): string | undefined {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const columnOf = (node: Node): number => node.range![0] - text.lastIndexOf('\n', node.range![0]) - 1;
  function insert(lines: readonly string[], column: number, end: number, [from, to] = [end, end]): string {
    const at = text.indexOf('\n', Math.max(0, end - 1)) + 1 || text.length;
    const before = text.slice(0, from) + text.slice(to, at);
    const block = lines.map((line) => `${line && ' '.repeat(column)}${line}${newline}`).join('');
    return `${before}${before === '' || before.endsWith('\n') ? '' : newline}${block}${text.slice(at)}`;
  }
  if (!holder) return insert(linesOf({ topics: entries }), 0, text.length);
  if (holder.flow) return undefined;
  const list = holder.get('topics', true) as Node | undefined;
  if (!list) return insert(linesOf({ topics: entries }), columnOf(holder), endOf(holder));
  if (isSeq(list) && list.items.length > 0)
    return list.flow ? undefined : insert(linesOf(entries), columnOf(list), endOf(list));
  // The list is empty, and its "[]" is taken out.
  const [start, end] = list.range!;
  const from = start === end ? end : text.slice(0, start).trimEnd().length;
  return insert(linesOf(entries), columnOf(holder) + 2, end, [from, end]);
}

function rewritten(document: Document, holder: YAMLMap, entries: readonly object[]): string {
  if (!isSeq(holder.get('topics'))) holder.set('topics', document.createNode([]));
  for (const entry of entries) holder.addIn(['topics'], document.createNode(entry));
  return document.toString(STYLE);
}

/** Returns the new text, which has been read back to prove that it is a valid outline. */
export function withTopics(
  text: string,
  topics: readonly NewTopic[],
  parentId: string | undefined,
): AddedTopics & { readonly text: string } {
  const { outline: before, document } = parseOutline(text);
  const parent = parentId === undefined ? null : topicNamed(before, parentId).id;
  if (topics.length === 0) return { text, outline: before, added: [] };
  const taken = new Set(before.list.map(({ id }) => id.toLowerCase()));
  for (const id of givenIds(topics)) {
    if (taken.has(id.toLowerCase()))
      throw usageError(`There is already a topic ${id}.`, 'Choose another id.');
    taken.add(id.toLowerCase());
  }
  const entries = entriesOf(topics, taken);
  const added = checked(entries);
  const holder = holderIn(document, before, parent);
  const edited = inserted(text, holder, entries) ?? rewritten(document, holder!, entries);
  const { outline } = parseOutline(edited);
  const siblings = parent === null ? outline.topics : outline.byId.get(parent)!.topics;
  if (!isDeepStrictEqual(siblings.slice(-added.length), added))
    throw usageError('The topics could not be added to the outline as it is laid out.', 'Add them by hand.');
  return { text: edited, outline, added };
}

/** Checks new topics as the file's are checked. They are on no line of the file yet, so the error names none. */
function checked(entries: readonly object[]): readonly Topic[] {
  try {
    return parseOutline(linesOf({ topics: entries }).join('\n')).outline.topics;
  } catch (error) {
    if (!(error instanceof PipelineError)) throw error;
    const [cause, ...remedy] = error.message.split('\n');
    throw usageError(cause!.slice(cause!.indexOf(': ') + 2), remedy.join('\n'));
  }
}
