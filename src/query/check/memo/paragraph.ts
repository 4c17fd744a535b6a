// What the readers of a memo's formats return.

export interface MemoParagraph {
  /** One line of plain text. A note's mark is written `[^label]`. */
  readonly text: string;
  /** The paragraph is set off as a block quote. */
  readonly isBlock: boolean;
  /** Set when the paragraph is in a footnote or an endnote. */
  readonly note?: string;
}

export const NOTE_MARK = /\[\^([^\s\][]+)\]/g;

/** Indenting has other uses, so it sets off a quotation only after a colon, or after another block quote. */
export const leadsIntoBlock = (previous: MemoParagraph | undefined): boolean =>
  previous !== undefined &&
  (previous.isBlock || previous.text.replaceAll(NOTE_MARK, '').trimEnd().endsWith(':'));

/** The Word style that a report gives to the quote marks in a name or a title, where they quote nobody. */
export const NAME_MARK_STYLE = 'NameMark';
