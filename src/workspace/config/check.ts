// Checks a config's shape, and reports the first mistake. Import it on first use: it is slow to load.

import { z } from 'zod';
import { chooseOneOf, suggestion } from '../../../graph/nearest.ts';
import { DEFAULT_LIMITS } from '../../../rules/limits.ts';
import { configError } from '../../errors.ts';
import { keepsItsNameOnWindows } from '../paths/windows-names.ts';
import { DEFAULT_CHUNK_SIZE, MOST_DIMENSIONS } from './embed.ts';
import { MOST_OUTAGE_SECONDS } from './sources.ts';

/** An object schema whose message for an unknown key suggests the known keys. */
const section = (shape: z.ZodRawShape): z.ZodObject =>
  z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? suggestion(issue.keys[0]!, Object.keys(shape))
        : 'It must be an object in braces.',
  });

const must = (expected: string): { error: string } => ({ error: `It must be ${expected}.` });
const text = z.string(must('text in quotes')).min(1, must('text that is not empty'));
const flag = z.boolean(must('true or false'));
const positive = z.number(must('a number')).positive(must('more than zero'));
const day = z.iso.date(must("a day like '2017-01-01'"));
const callable = z.custom((value) => typeof value === 'function', must('a function'));
const listOf = (item: z.ZodType): z.ZodArray => z.array(item, must('a list in square brackets'));
const oneOf = (...choices: [string, ...string[]]): z.ZodType =>
  z.enum(choices, { error: chooseOneOf(choices) });

const RULE = section({
  name: text
    .regex(/^[a-z][\w.-]*$/i, must("a name like 'word-count'"))
    .refine((name) => name !== 'pull', must('a name other than "pull"')),
  version: z.union([z.number(), z.string()], must('a number, such as 1')),
  each: oneOf('comment', 'attachment', 'docket'),
  inputs: listOf(text),
  output: text
    .regex(
      /^[^.\\/:*?"<>|\p{Cc}][^\\/:*?"<>|\p{Cc}]{0,99}$/u,
      must("a plain file name like 'words.txt', with no folder"),
    )
    .refine(
      keepsItsNameOnWindows,
      must('a name that Windows allows: no device, such as nul, and no final dot or space'),
    )
    .optional(),
  params: z.unknown().optional(),
  limits: z.unknown().optional(),
  concurrency: positive.int(must('a whole number')).optional(),
  deferred: flag.optional(),
  costly: z.literal([true, false, 'always', 'until-clean'], must("true, false or 'until-clean'")).optional(),
  standIn: callable.optional(),
  when: callable.optional(),
  weigh: callable.optional(),
  run: callable,
});

const LIMITS = Object.fromEntries(Object.keys(DEFAULT_LIMITS).map((name) => [name, positive]));

const between = (least: number, most: number): z.ZodNumber => {
  const range = must(`a whole number from ${least} to ${most}`);
  return z.number(range).int(range).min(least, range).max(most, range);
};
const prefix = z.string(must('text in quotes'));

const revision = z.union([z.number(), z.string()], must('a number, such as 2'));
const NEEDS_URL = { ...must("the server's address, such as 'https://api.openai.com/v1'"), path: ['url'] };

const SERVER = {
  provider: oneOf('ollama', 'openai'),
  model: text,
  hosts: listOf(text).min(1, must('a list of at least one host')).optional(),
  url: text.optional(),
};

const EMBED_OPTIONS = {
  prefixes: section({ document: prefix, query: prefix }).partial().optional(),
  chunks: section({ size: between(64, 100_000), overlap: between(0, 50_000) })
    .partial()
    .refine(
      ({ size = DEFAULT_CHUNK_SIZE, overlap = 0 }) => 2 * Number(overlap) <= Number(size),
      must('a size with an overlap of at most half of it'),
    )
    .optional(),
  revision: revision.optional(),
  batchSize: between(1, 256).optional(),
  concurrency: between(1, 64).optional(),
  index: oneOf('hnsw', 'exact').optional(),
};

const EMBED_SERVER = section({
  ...SERVER,
  dimensions: between(1, MOST_DIMENSIONS).optional(),
  timeoutSeconds: between(1, 300).optional(),
  ...EMBED_OPTIONS,
}).refine(({ provider, hosts, url }) => provider === 'ollama' || hosts || url, NEEDS_URL);

const EMBED_FUNCTION = section({
  name: text,
  dimensions: between(1, MOST_DIMENSIONS),
  embed: callable,
  ...EMBED_OPTIONS,
});

const MODEL_OPTIONS = {
  maxRequests: between(0, 1_000_000_000).optional(),
  pieceSize: between(500, 200_000).optional(),
  concurrency: between(1, 64).optional(),
  timeoutSeconds: between(1, 3600).optional(),
  revision: revision.optional(),
};

const MODEL_SERVER = section({
  ...SERVER,
  instructions: text.optional(),
  contextTokens: between(1024, 10_000_000).optional(),
  options: z.record(z.string(), z.json().optional(), must('an object in braces')).optional(),
  ...MODEL_OPTIONS,
});

const MODEL_FUNCTION = section({ name: text, code: callable, ...MODEL_OPTIONS });

const outageRange = must(`a number of seconds from 0 to ${MOST_OUTAGE_SECONDS}`);
const outageSeconds = z.number(outageRange).min(0, outageRange).max(MOST_OUTAGE_SECONDS, outageRange);

const CONFIG = section({
  dockets: listOf(text),
  discover: listOf(section({ agency: text, title: text, since: day.optional(), until: day.optional() })),
  sources: section({ mirror: text, csv: listOf(text), userAgent: text, outageSeconds }).partial(),
  withdrawn: oneOf('set-aside', 'delete'),
  corpus: section({ folders: listOf(text), zotero: text, zoteroLinkedFiles: text }).partial(),
  extract: section({ pdf: oneOf('pdfium', 'pdf-parse'), libreoffice: flag, ...LIMITS }).partial(),
  ocr: section({
    enabled: flag,
    languages: listOf(text.regex(/^\w+$/, must("a Tesseract language code, such as 'eng'"))).min(
      1,
      must('a list of at least one language'),
    ),
  }).partial(),
  seal: section({ auto: flag, quietDays: z.number(must('a number')).min(0, must('zero or more')) }).partial(),
  bib: section({ notes: flag }).partial(),
  embed: EMBED_SERVER,
  model: MODEL_SERVER,
  rules: listOf(RULE),
}).partial();

type Section = Readonly<Record<string, unknown>>;

/** `embed` and `model` each describe either a server or a function, and a mistake is reported against the one meant. */
function schemaFor(config: unknown): z.ZodType {
  const sectionAt = (key: string): Section => Object((Object(config) as Section)[key]) as Section;
  const [embed, model] = [sectionAt('embed'), sectionAt('model')];
  const isFunction = (given: Section, key: string): boolean =>
    key in given || ('name' in given && !('provider' in given));
  const modelServer = MODEL_SERVER.refine(
    ({ provider, hosts, url }) => provider === 'ollama' || provider === embed.provider || hosts || url,
    NEEDS_URL,
  );
  return CONFIG.extend({
    embed: (isFunction(embed, 'embed') ? EMBED_FUNCTION : EMBED_SERVER).optional(),
    model: (isFunction(model, 'code') ? MODEL_FUNCTION : modelServer).optional(),
  });
}

export function checkConfig(config: unknown, file: string): void {
  const issues = schemaFor(config).safeParse(config, { reportInput: true }).error?.issues ?? [];
  // A misspelt key also shows as a missing key, and the misspelling is the cause.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  if (!issue) return;
  const path = z.core.toDotPath(
    issue.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0]!] : issue.path,
  );
  const shown = JSON.stringify(issue.input)?.slice(0, 60);
  if (issue.code === 'unrecognized_keys')
    throw configError(`${file} has an unknown key "${path}".`, issue.message);
  if (!path)
    throw configError(`${file} does not export a config.`, 'End it with: export default defineConfig({})');
  const isMissing = issue.input === undefined || (issue.code === 'custom' && path.endsWith('.url'));
  const cause = isMissing ? 'is missing' : `cannot be ${shown ?? 'a function'}`;
  throw configError(`In ${file}, ${path} ${cause}.`, issue.message);
}
