// The parts of a Word file other than its text and footnotes.

import { DECLARATION, escaped, field, opening, paragraph, SCHEMAS, TAB, unquoted } from './markup.ts';
import { STYLES } from './styles.ts';

const OFFICE = 'application/vnd.openxmlformats-officedocument.wordprocessingml';
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;

/** Each is `word/<name>.xml`, and the name is also its relationship's id and type. */
const LINKED_PARTS = ['styles', 'settings', 'numbering', 'footnotes', 'footer'];

export const SECTION = `<w:sectPr><w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="12240" w:h="15840"/>
  <w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="720" w:footer="720" w:gutter="0"/></w:sectPr>`;

/** Word keeps the lines above the footnotes as footnotes of their own. */
export const SEPARATORS = ['separator', 'continuationSeparator']
  .map(
    (type, at) =>
      `<w:footnote w:type="${type}" w:id="${at - 1}">${paragraph('FootnoteText', `<w:r><w:${type}/></w:r>`)}</w:footnote>`,
  )
  .join('');

const SETTINGS = `${opening('settings')}<w:footnotePr><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr>
  <w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat></w:settings>`;

const NUMBERING = `${opening('numbering')}<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/>
  <w:numFmt w:val="bullet"/><w:pStyle w:val="ListBullet"/><w:lvlText w:val="•"/><w:pPr><w:ind w:left="360" w:hanging="360"/></w:pPr>
  </w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`;

const relationships = (links: readonly (readonly [id: string, type: string, target: string])[]): string =>
  `${DECLARATION}<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${links
    .map(([id, type, target]) => `<Relationship Id="${id}" Type="${type}" Target="${target}"/>`)
    .join('')}</Relationships>`;

const override = (part: string, type: string): string =>
  `<Override PartName="/${part}.xml" ContentType="${type}+xml"/>`;

/** Returns each part's XML by the part's name. */
export const fixedParts = (title: string): Record<string, string> => ({
  '[Content_Types].xml': [
    `${DECLARATION}<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
    '<Default Extension="xml" ContentType="application/xml"/>',
    override('word/document', `${OFFICE}.document.main`),
    ...LINKED_PARTS.map((name) => override(`word/${name}`, `${OFFICE}.${name}`)),
    override('docProps/core', 'application/vnd.openxmlformats-package.core-properties'),
    '</Types>',
  ].join(''),
  '_rels/.rels': relationships([
    ['document', `${RELATIONSHIPS}/officeDocument`, 'word/document.xml'],
    ['core', `${SCHEMAS}/package/2006/relationships/metadata/core-properties`, 'docProps/core.xml'],
  ]),
  'docProps/core.xml': `${DECLARATION}<cp:coreProperties xmlns:cp="${SCHEMAS}/package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>${escaped(title)}</dc:title></cp:coreProperties>`,
  'word/_rels/document.xml.rels': relationships(
    LINKED_PARTS.map((name) => [name, `${RELATIONSHIPS}/${name}`, `${name}.xml`]),
  ),
  'word/styles.xml': STYLES,
  'word/settings.xml': SETTINGS,
  'word/numbering.xml': NUMBERING,
  'word/footer.xml': `${opening('ftr')}${paragraph('Footer', unquoted(title) + TAB + field('PAGE', '1'))}</w:ftr>`,
});
