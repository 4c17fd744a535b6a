// Decides which words of a passage are indexed, for SQLite and Postgres alike.
// SQLite must be given the same words to delete a passage, so a change here needs a migration.

import {
  asAmended,
  beforeTurn,
  firstWordOf,
  type Flow,
  flowsOf,
  openFlowOf,
  wholeWordsOf,
} from '../../../../rules/document/flows.ts';
import { foldBeyondAscii, wordsOf } from '../../../../rules/language/words.ts';
import type { Passage, RunOn } from '../../../../rules/passages.ts';
import { seamOf } from './seams.ts';

// A seam's words are within this many characters of the end of the page.
const ENDING_CHARACTERS = 400;

/** The lines that have struck wording are indexed again without it, so that the writer's version is a phrase too. */
function amendedLines(flow: Flow): string[] {
  if (flow.struck.length === 0) return [];
  const printed = flow.text.split('\n');
  return asAmended(flow)
    .split('\n')
    .filter((line, at) => line !== printed[at] && /\S/.test(line));
}

function fieldsOfFlow(flow: Flow, runOn: RunOn | undefined): string[] {
  const amended = amendedLines(flow).map(foldBeyondAscii);
  if (!runOn) return [foldBeyondAscii(wholeWordsOf(flow)), ...amended];
  // A word that the page break cuts in two belongs to the page where it starts.
  const restOfWord = runOn.how === 'word' ? firstWordOf(runOn.opening) : '';
  const text = beforeTurn(wholeWordsOf(flow), runOn.how) + restOfWord;
  const seam = seamOf(
    wordsOf(text.slice(-ENDING_CHARACTERS)),
    wordsOf(runOn.opening.slice(restOfWord.length)),
  );
  return [foldBeyondAscii(text), ...amended, seam.join(' ')];
}

export type PassageText = Pick<Passage, 'text' | 'spans' | 'runsOn'>;

/** Returns the folded texts that a phrase may match. No phrase runs from one into the next. */
export function fieldsOf(passage: PassageText): string[] {
  const { text, spans, runsOn = [] } = passage;
  if (!spans && runsOn.length === 0) return [foldBeyondAscii(text)];
  const flows = flowsOf(passage);
  const runOns = new Map(runsOn.map((runOn) => [openFlowOf(flows, runOn.flow), runOn]));
  return flows.flatMap((flow) => fieldsOfFlow(flow, runOns.get(flow)));
}
