// The key of a rule's suggestion says what was suggested, so it can be confirmed even after a build has replaced it.

import type { Position } from '../../../rules/topics/position.ts';

const PREFIX = 's.';

export interface KeyedSuggestion {
  readonly docket: string;
  readonly comment: string;
  readonly topic: string;
  readonly position: Position | null;
  readonly by: string;
  readonly start: number;
  readonly end: number;
  /** The digest of the passage's words. */
  readonly words: string;
}

const FIELDS = ['docket', 'comment', 'topic', 'position', 'by', 'start', 'end', 'words'] as const;

export const keyOfSuggestion = (suggestion: KeyedSuggestion): string =>
  PREFIX + Buffer.from(JSON.stringify(FIELDS.map((field) => suggestion[field]))).toString('base64url');

/** Returns undefined for any other key. */
export function suggestionWithKey(key: string): KeyedSuggestion | undefined {
  if (!key.startsWith(PREFIX)) return undefined;
  try {
    const values = JSON.parse(Buffer.from(key.slice(PREFIX.length), 'base64url').toString()) as unknown[];
    const types = values.map((value) => typeof (value ?? '')).join();
    if (types !== 'string,string,string,string,string,number,number,string') return undefined;
    return Object.fromEntries(FIELDS.map((field, at) => [field, values[at]])) as unknown as KeyedSuggestion;
  } catch {
    return undefined;
  }
}
