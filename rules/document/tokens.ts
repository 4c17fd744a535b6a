// Divides a quotation or a letter into the words and signs that are compared.
// What typesetting changes is not compared: spacing, quote marks, brackets, kinds of dash, ligatures and bullets.

export interface Token {
  readonly kind: 'word' | 'sign';
  /** What is compared. It keeps its capitals and accents. */
  readonly key: string;
  readonly start: number;
  readonly end: number;
}

const LETTERS = String.raw`[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad\u200c\u200d\u2060]*`;
// "can't", "non-profit" and "2,500" are each one word, so that a quotation cannot start or stop inside them.
const JOINER = String.raw`['‘’ʻʼ\x60´]|[-‐‑] ?|(?<=\u00ad) |–|(?<=\d)[.,](?=\d)`;
const RAISED = '[¹²³⁰⁴-⁹]';

export const WORD = `${LETTERS}(?:(?:${JOINER})${LETTERS})*`;

const WORD_OR_SYMBOL = String.raw`(?:(?<![\p{L}\p{N}.-])(?:[-−]|\.)(?=\d))?${WORD}|[\p{Sc}%§¶&<>≤≥=+±]`;
const WORDS = new RegExp(WORD_OR_SYMBOL, 'gu');
const TOKEN = new RegExp(String.raw`(?<word>${WORD_OR_SYMBOL})|[-‐-―−]+|\.(?: ?\.){2,}|[….,;:!?()/]`, 'gu');
const NOTE_MARK = new RegExp(String.raw`(?<=\p{L}{3}|[.,;:”"’)])${RAISED}+`, 'gu');

const NEEDS_FOLDING = /[^a-z\d.,]/i;

const folded = (text: string): string =>
  text
    .replaceAll(/['‘’ʻʼ`´]/g, "'")
    .normalize('NFKC')
    .replaceAll(/\p{Default_Ignorable_Code_Point}| /gu, '')
    .replaceAll(/[-‐-―−]+/g, '-');

export const tokensOf = (text: string): Token[] =>
  Array.from(
    text.replaceAll(NOTE_MARK, (mark) => ' '.repeat(mark.length)).matchAll(TOKEN),
    ({ 0: token, index, groups }) => ({
      kind: groups!.word ? 'word' : 'sign',
      key: NEEDS_FOLDING.test(token) ? folded(token) : token,
      start: index,
      end: index + token.length,
    }),
  );

/** Returns the keys of the words, one on each line. It is several times as quick as `tokensOf`. */
export const wordKeysOf = (text: string): string =>
  folded(text.replaceAll(NOTE_MARK, ' ').match(WORDS)?.join('\n') ?? '');
