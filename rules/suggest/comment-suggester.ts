// Calls a docket's suggesters on one comment, and turns what they find into rows.

import { type Extraction, readingsOf } from '../extraction.ts';
import { indexRows } from '../index.ts';
import { wordsOf } from '../language/words.ts';
import type { ModelFindings } from '../model/question.ts';
import { type NoticeWords, wordsOfNotices } from '../notice/words.ts';
import type { Attachment, CommentRecord } from '../record.ts';
import { anchorAt } from '../topics/anchor.ts';
import { commentTextOf, placeAt, type PlainComment } from '../topics/comment-text.ts';
import { inOwnWords } from './own-words.ts';
import { SUGGESTERS } from './suggester-list.ts';
import type { Finding, Materials, Suggest, SuggestedText, TopicCues } from './suggester.ts';
import type { SuggestedBy, SuggestionRows } from './suggestion.ts';

// A campaign's copies arrive close together, so a short memory finds most of them.
const MOST_CHARACTERS_REMEMBERED = 2_000_000;

interface CommentInputs {
  readonly record: CommentRecord;
  readonly attachment: readonly Attachment[];
  readonly ocr: readonly (Extraction | undefined)[];
  readonly model?: ModelFindings;
}

type Found = readonly (readonly [by: SuggestedBy, findings: readonly Finding[]])[];

export function suggestedTextOf(comment: PlainComment): SuggestedText {
  let words: string[][] | undefined;
  return {
    comment,
    get words() {
      return (words ??= comment.paragraphs.map(({ text }) => wordsOf(text)));
    },
  };
}

function rowsOf(comment: PlainComment, found: Found, notice: NoticeWords): SuggestionRows {
  const signed = found.flatMap(([by, findings]) => findings.map((finding) => ({ ...finding, by })));
  const all = inOwnWords(signed, comment.text, notice).toSorted((a, b) => a.start - b.start || a.end - b.end);
  const passages: SuggestionRows['passages'][number][] = [];
  const suggestions = all.map(({ by, topic, start, end, position = null, score = null }) => {
    const last = passages.at(-1)?.place;
    if (last?.start !== start || last.end !== end)
      passages.push({ anchor: anchorAt(comment, start, end), place: placeAt(comment, start, end) });
    return { topic, position, by, score, passage: passages.length - 1 };
  });
  return { passages, suggestions };
}

export class CommentSuggester {
  readonly #suggesters: readonly (readonly [SuggestedBy, Suggest])[];
  readonly #notice: NoticeWords;
  /** The rows of recent comments that have no attachment, by their text. */
  readonly #remembered = new Map<string, SuggestionRows>();
  #charactersRemembered = 0;

  private constructor(suggesters: readonly (readonly [SuggestedBy, Suggest])[], notice: NoticeWords) {
    this.#suggesters = suggesters;
    this.#notice = notice;
  }

  static async prepare(cues: TopicCues, materials: Materials): Promise<CommentSuggester> {
    const prepared: [SuggestedBy, Suggest][] = [];
    for (const suggester of SUGGESTERS.filter(({ name }) => name in cues))
      prepared.push([suggester.name, await suggester.prepare(cues[suggester.name], materials)]);
    return new CommentSuggester(prepared, wordsOfNotices(materials.notices));
  }

  rowsOf(inputs: CommentInputs): SuggestionRows {
    if (inputs.attachment.length > 0 || inputs.model?.findings.length) return this.#find(inputs);
    const { text } = inputs.record;
    let rows = this.#remembered.get(text);
    if (rows) return rows;
    if ((this.#charactersRemembered += text.length) > MOST_CHARACTERS_REMEMBERED) {
      this.#remembered.clear();
      this.#charactersRemembered = text.length;
    }
    this.#remembered.set(text, (rows = this.#find(inputs)));
    return rows;
  }

  #find({ record, attachment, ocr, model }: CommentInputs): SuggestionRows {
    const text = suggestedTextOf(commentTextOf(indexRows(record, readingsOf(attachment, ocr))));
    return rowsOf(
      text.comment,
      [
        ...this.#suggesters.map(([by, suggest]) => [by, suggest(text)] as const),
        ['model', model?.findings ?? []],
      ],
      this.#notice,
    );
  }
}
