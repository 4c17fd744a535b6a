// Reads the names that a letter gives for its author, and weighs each by where it stands.

import { kindOf, looksLikeOrganization } from '../../../../rules/names/kinds.ts';
import { CLOSING, type Letter, type Line, LONGEST_LABEL } from './letter.ts';

export type Evidence = 'letterhead' | 'heading' | 'on behalf of' | 'opening' | 'signature';

export interface Clue {
  readonly name: string;
  readonly evidence: Evidence;
  readonly weight: number;
  readonly line: Line;
}

/** A strong clue is enough by itself. A fair one needs a second, and two weak ones are not enough. */
export const [WEAK, FAIR, STRONG] = [1, 2, 3];

// The pronouns are capitalized too, and often follow a name with no comma.
const WORD = String.raw`(?!(?:I|We)\b(?!\.))(?:(?:\p{Lu}\.){2,4}|(?:St|Inc|Corp|Co|Ltd|\p{Lu})\.|[\p{Ll}\d]{0,2}\p{Lu}[\p{L}\d&'’/-]{0,30})`;
const ASIDE = String.raw`(?: ?\([^()]{1,80}\))?`;
const LINK = String.raw`(?: (?:of|for|and|on|in|&|[–—-])(?: the)? |, (?=Inc|LL[CP]|Ltd)| )`;
// A comma ends a name, unless a short name in parentheses shows that the name went on.
const SERIES = String.raw`(?:(?:, (?:and )?${WORD}(?: ${WORD}){0,3}){2,4}(?= \())?`;
const NAME = `(?<name>${WORD}(?:${ASIDE}${LINK}${WORD}){0,12}${SERIES})${ASIDE}`;
const pattern = (source: string): RegExp => new RegExp(source, 'u');

const WHOLE_NAME = pattern(`^${NAME}$`);
const BEHALF = pattern(
  String.raw`(?:(?:^|\. )On|\b(?:writ|submi|comment|respon|fil|offer|provid)[^.]{0,60} on) behalf of (?:the )?(?:[a-z\d][^.\p{Lu}]{0,60} of (?:the )?)?${NAME}`,
);
const SPEAKS = String.raw`(?:(?:respectfully|hereby|greatly) )*(?:submits?|appreciates?|welcomes?|applauds?|commends?|thanks|writes|(?:is|are) (?:pleased|grateful|writing|submitting)|would like to)\b`;
const SPEAKER = pattern(
  String.raw`(?:^|[.:] |, (?=[Tt]he ))(?:We at |the )?${NAME}(?:,[^.]{1,160},)? ${SPEAKS}`,
);
const SELF = pattern(String.raw`(?:^|\. )${NAME}(?:,| is) (?:an?|the) [^.]{0,300}\. (?:We|Our)\b`);
const COMMENTS_OF = pattern(
  String.raw`^(?:[\w ]{0,20}(?:Comments?|COMMENTS?|Response|Submission|Submitted) (?:of|from|by|OF|FROM|BY):?|From:) (?:the )?${NAME}`,
);
const NAMED_COMMENTS =
  /^(?:(?:re|subject): ?)?(?<name>.{2,80}?)(?:['’]s)? (?:comments?|responses?|feedback)\b/i;

const OFFICE =
  /\b(?:president|ceo|chief|chair\w*|director|counsel|founder|vp|head of|manager|officer|secretary|commissioner|superintendent)\b/i;
const TOWN = /^[^,\d]{1,30}, [A-Z][\w. ]{1,20} \d{5}\b/;
const NOT_A_NAME =
  /^(?:i|we|it|they|he|she|you|this|these|that|our|my|please|also|and|while|although|though|as|because|since|however|therefore|first|finally|overall|public|written|general|additional|re|dear|thank|mr|ms|mrs|dr)\b|\b(?:docket|rule|act|notice|request|comments?|street|avenue|suite|affairs|relations)\b/i;

/** Drops asides, the article and a possessive ending, and ends a name where a heading goes on to its subject. */
const tidy = (name: string): string =>
  name
    .replaceAll(/ ?\([^()]*\)/g, '')
    .replace(/^the /i, '')
    .replace(/(?:['’]s?| (?:TO|ON|IN RESPONSE|REGARDING|On|Regarding) .*)$/, '');

function nameIn(text: string, source: RegExp): string | undefined {
  const name = tidy(source.exec(text)?.groups?.name ?? '');
  return name.length > 1 && !NOT_A_NAME.test(name) && !OFFICE.test(name) ? name : undefined;
}

const flat = (text: string): string => text.replaceAll(/[®™]/g, '').replaceAll(/\s+/g, ' ');

/** Returns the pieces of a line that are names and nothing else. */
const namesOn = ({ text }: Line): string[] =>
  text
    .replace(CLOSING, '')
    .replace(TOWN, '')
    .split(/\t|[|•·]|,(?! (?:Inc|LL[CP]|Ltd))| (?=\d{2})/)
    .flatMap((piece) => nameIn(flat(piece).trim(), WHOLE_NAME) ?? []);

const hasAcronym = (name: string, text: string): boolean =>
  /^ \(\W?[A-Z]\w*[A-Z]/.test(text.split(name)[1] ?? '');

function* openingClues(line: Line): Generator<Clue> {
  const text = flat(line.text);
  // A name with no word such as "Association" may be a person's or a place's.
  const weightOf = (name: string): number =>
    looksLikeOrganization(name) || hasAcronym(name, text) ? STRONG : FAIR;
  const behalf = nameIn(text, BEHALF);
  if (behalf) yield { name: behalf, evidence: 'on behalf of', weight: weightOf(behalf), line };
  const speaker = nameIn(text, SPEAKER);
  if (speaker) yield { name: speaker, evidence: 'opening', weight: STRONG, line };
  const self = nameIn(text, SELF);
  if (self) yield { name: self, evidence: 'opening', weight: FAIR, line };
  const author = text.length <= LONGEST_LABEL && nameIn(text, COMMENTS_OF);
  // An email's sender is most often a person, but no person files formal comments under one word.
  if (author && (!text.startsWith('From:') || looksLikeOrganization(author))) {
    const isOneWord = /^comments of (?:the )?\S+$/i.test(text);
    yield { name: author, evidence: 'heading', weight: isOneWord ? STRONG : weightOf(author), line };
  }
  const titled =
    text.length <= 2 * LONGEST_LABEL && nameIn(NAMED_COMMENTS.exec(text)?.groups?.name ?? '', WHOLE_NAME);
  if (titled) yield { name: titled, evidence: 'heading', weight: FAIR, line };
}

/** An officer signs for a body. Anyone else may only be saying where they work. */
function* signatureClues(lines: readonly Line[]): Generator<Clue> {
  const office = lines.findIndex(({ text }) => OFFICE.test(text));
  for (const [at, line] of lines.entries()) {
    const followsOffice = office >= 0 && at >= office;
    for (const name of namesOn(line)) {
      if (looksLikeOrganization(name)) {
        // A university's or an agency's staff have such titles too, and often write for themselves.
        const isEmployer = ['university', 'government'].includes(kindOf(name));
        yield { name, evidence: 'signature', weight: followsOffice && !isEmployer ? STRONG : FAIR, line };
      } else if (followsOffice) yield { name, evidence: 'signature', weight: WEAK, line };
    }
  }
}

function* letterheadClues(lines: readonly Line[]): Generator<Clue> {
  for (const line of lines) {
    if (line.text.startsWith('From:')) continue;
    for (const name of namesOn(line))
      yield { name, evidence: 'letterhead', weight: looksLikeOrganization(name) ? FAIR : WEAK, line };
  }
}

export const cluesIn = ({ letterhead, opening, signature }: Letter): Clue[] => [
  ...opening.flatMap((line) => [...openingClues(line)]),
  ...signatureClues(signature),
  ...letterheadClues(letterhead),
];
