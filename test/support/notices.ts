// Invented notices, in the Federal Register's XML.

/** A line that opens with `#` is a heading, one with `§` a section of the regulations, and `@501` starts a page. */
export function noticeXml(number: string, lines: readonly string[]): string {
  const elements = lines.map((line) => {
    if (line.startsWith('@')) return `<PRTPAGE P="${line.slice(1)}"/>`;
    const [, section, title] = /^(§ \S+) (.*)/.exec(line) ?? [];
    if (section) return `<SECTNO>${section}</SECTNO><SUBJECT>${title}</SUBJECT>`;
    return line.startsWith('# ') ? `<HD>${line.slice(2)}</HD>` : `<P>${line}</P>`;
  });
  return `<PRORULE><SUBJECT>Ferry Safety</SUBJECT>${elements.join('\n')}<FRDOC>[FR Doc. ${number} Filed 1-2-26]</FRDOC></PRORULE>`;
}

export const LIFEBOAT_WORDS =
  'each ferry would carry enough lifeboats for every passenger and crew member on board at any time';
export const FARES_QUESTION =
  'How would the cost of new lifeboats change the fares that island residents pay?';

export const FERRY_NOTICE = [
  '@500',
  '# ADDRESSES:',
  '1. Electronically. Do you have a computer? Use the portal.',
  '# SUPPLEMENTARY INFORMATION:',
  '# Table of Contents',
  'I. Public Participation',
  'II. Proposed Changes',
  'III. Questions',
  '# I. Public Participation',
  '# A. How do I submit comments?',
  '1. Include the docket number.',
  '# II. Proposed Changes',
  '@501',
  '# A. Lifeboats on Coastal Ferries',
  `Under this proposal, ${LIFEBOAT_WORDS}.`,
  '@502',
  'Lifeboats would be inspected yearly.',
  '@503',
  'Inspections would be recorded.',
  '# B. Crew Training',
  '# 1. Drills',
  'Drills would be monthly.',
  '@504',
  '# 2. Records',
  'Records would be kept.',
  '@505',
  '# III. Questions',
  '# A. Questions for Operators',
  '1. How many lifeboats does each of your vessels carry today?',
  '2. What would monthly drills cost your company?',
  'a. Would overtime pay be needed for the drills?',
  '3. Describe your records.',
  '4. Which ports lack room for larger vessels?',
  '# B. Questions for Passengers',
  `1. ${FARES_QUESTION}`,
  '2. Have you ever taken part in a drill at sea?',
  '# List of Subjects in 46 CFR Part 70',
  '# PART 70—FERRIES',
  '1. Revise § 70.15 to read as follows:',
  '§ 70.15 Lifeboats.',
  '(a) Is this a question? It is regulatory text.',
];
