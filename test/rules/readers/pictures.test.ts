// Pictures inside documents, and image files that cannot be read in full.

import { unzipSync } from 'fflate';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { inkOn } from '../../../rules/ocr/ink.ts';
import { readPage } from '../../../rules/ocr/read-page.ts';
import { reader as office } from '../../../rules/readers/office.ts';
import type { Picture } from '../../../rules/readers/picture.ts';
import { Budget } from '../../../rules/readers/reader.ts';
import { doc, odt, officeArt, pptx, xls, xlsx } from '../../support/documents-office.ts';
import { read, SETTINGS } from '../../support/documents-reading.ts';
import { bmp, gif, jpeg, png, tiff } from '../../support/documents-scans.ts';
import { docxFromXml, relationships, wordParagraph, zip } from '../../support/documents.ts';

const LETTER = 'A typed letter. '.repeat(30);

const sheet = (width: number, height: number): Picture => ({
  width,
  height,
  pixels: new Uint8Array(width * height).fill(255),
});
const PAGE = png(sheet(612, 792));

const adding = (file: Uint8Array, parts: Record<string, Uint8Array | string>) =>
  zip({ ...unzipSync(file), ...parts }, 0);
const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');

const HOLDERS: Record<string, [name: string, holding: (picture: Uint8Array) => Uint8Array | string]> = {
  DOC: ['picture 1', (picture) => doc([{ text: LETTER }], { drawings: officeArt(picture) })],
  XLS: ['picture 1', (picture) => xls([[LETTER.slice(0, 250)]], officeArt(picture))],
  RTF: ['picture 1', (picture) => `{\\rtf1 ${LETTER}{\\pict\\pngblip ${hex(picture)}}}`],
  'RTF, floating': [
    'picture 1',
    (picture) =>
      `{\\rtf1 ${LETTER}{\\shp{\\*\\shpinst{\\sp{\\sn pib}{\\sv {\\pict\\pngblip ${hex(picture)}}}}}}}`,
  ],
  ODT: ['a.png', (picture) => adding(odt(`<text:p>${LETTER}</text:p>`), { 'Pictures/a.png': picture })],
  XLSX: [
    'a.png',
    (picture) =>
      adding(xlsx('A', '<row><c t="s"><v>0</v></c></row>', [LETTER]), { 'xl/media/a.png': picture }),
  ],
  PPTX: [
    'slide 1/a.png',
    (picture) =>
      adding(pptx([{ text: LETTER }]), {
        'ppt/slides/_rels/slide1.xml.rels': relationships([['image', '../media/a.png']]),
        'ppt/media/a.png': picture,
      }),
  ],
  HTML: [
    'picture 1',
    (picture) => `<p>${LETTER}<img src="data:image/png;base64,${Buffer.from(picture).toString('base64')}">`,
  ],
};

for (const [format, [name, holding]] of Object.entries(HOLDERS)) {
  test(`${format}: a page among the text goes to OCR, and a logo or a signature does not`, async () => {
    assert.is((await read(holding(PAGE))).reason, `${name}, page 1: waiting for OCR`);
    assert.is((await read(holding(png(sheet(300, 300))))).status, 'ok');
    assert.is((await read(holding(png(sheet(1500, 400))))).status, 'ok');
  });
}

test('XLS: a picture is put together again from its records', async () => {
  const { members } = await office.read(Buffer.from(xls([['a']], officeArt(PAGE))), new Budget(SETTINGS));
  assert.equal(members?.[0]?.bytes(), Buffer.from(PAGE));
});

test('DOCX: a large picture in the older markup goes to OCR', async () => {
  const holding = (style: string) =>
    docxFromXml(`${wordParagraph(LETTER)}<v:shape style="${style}"><v:imagedata r:id="rId1"/></v:shape>`, [
      ['image', 'media/a.png', PAGE],
    ]);
  assert.is((await read(holding('width:6.5in;height:600pt'))).status, 'ocr_needed');
  assert.is((await read(holding('width:90pt;height:90pt'))).status, 'ok');
});

test('a large metafile is a gap', async () => {
  const metafile = Buffer.concat([Buffer.from('010009000003', 'hex'), Buffer.alloc(500_000, 1)]);
  assert.is(
    (await read(`{\\rtf1 ${LETTER}{\\pict\\wmetafile8 ${hex(metafile)}}}`)).reason,
    'picture 1: appears to be a picture in the EMF or WMF format, for which there is no reader',
  );
});

test('an image that breaks off is a gap', async () => {
  const noise = {
    ...sheet(200, 200),
    pixels: Uint8Array.from({ length: 40_000 }, (_pixel, at) => 2 + (at ** 2 % 101)),
  };
  for (const encode of [png, jpeg, gif, bmp]) {
    const whole = encode(noise);
    assert.is((await read(whole)).gaps, undefined);
    assert.equal((await read(whole.subarray(0, whole.length * 0.8))).gaps, [
      { reason: 'ends before the document does; get a new copy' },
    ]);
  }
});

test('a TIFF that cannot be decoded is not taken for a blank page', async () => {
  const file = Buffer.from(tiff([sheet(40, 40)]));
  const order = { ...SETTINGS, route: [], page: 1, languages: ['eng'] };
  const { failure } = await readPage('cut', () => file.subarray(0, 500), order);
  assert.is(failure?.reason, 'too damaged to draw; get a new copy');
  const compressionAt = 10 + 3 * 12 + 8;
  file.writeUInt32LE(34_712, compressionAt);
  assert.is(
    (await read(file)).reason,
    'is a TIFF compressed by a rare method; save a copy as PDF in the same folder',
  );
});

test('an empty box on a form is not writing', () => {
  const page = sheet(1700, 2200);
  const ink = (left: number, top: number, width: number, height: number) => {
    for (let y = top; y < top + height; y++) page.pixels.fill(0, y * 1700 + left, y * 1700 + left + width);
  };
  ink(200, 200, 40, 3);
  ink(200, 200, 3, 50);
  ink(200, 247, 40, 3);
  assert.is(inkOn(page).marks.length, 1);
  ink(237, 200, 3, 50);
  assert.is(inkOn(page).marks.length, 0);
});

test.run();
