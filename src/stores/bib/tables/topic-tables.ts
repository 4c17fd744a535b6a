// Version 6 of bib.sqlite. An older file is read with an empty stand-in for each of its tables, so it must add no
// column to an older table.

import { EXCERPT_SETUP, EXCERPT_TABLES } from './excerpt-tables.ts';
import { REVIEW_TABLES } from './review-tables.ts';

const TABLES = [...EXCERPT_TABLES, ...REVIEW_TABLES];

export const TOPIC_TABLES = `
  ${TABLES.map((table) => `CREATE TABLE ${table};`).join('\n')}
  ${EXCERPT_SETUP}`;

export const TOPIC_STAND_INS = TABLES.map((table) => `CREATE TEMP TABLE ${table};`).join('\n');
