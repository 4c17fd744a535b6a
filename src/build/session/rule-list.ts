// Turns the built-in rules and the user's own into the engine's rule set.

import { existsSync } from 'node:fs';
import { fastHash } from '../../../cache/hashes.ts';
import { BadRules, RuleSet, type Schema } from '../../../graph/rule-set.ts';
import type { Level, Outputs, Rule } from '../../../graph/rule.ts';
import { combineRule } from '../../../rules/combine.ts';
import type { AnyRuleDefinition, NodeKind } from '../../../rules/define.ts';
import { extractRule } from '../../../rules/extract.ts';
import { modelRule } from '../../../rules/model.ts';
import type { ModelClient } from '../../../rules/model/question.ts';
import { ocrRule } from '../../../rules/ocr.ts';
import type { PdfiumProbe } from '../../../rules/readers/pdfium-probe.ts';
import { configError } from '../../errors.ts';
import type { RuleServices } from '../../stores/base/store-kind.ts';
import { STORES } from '../../stores/store-list.ts';
import type { Settings } from '../../workspace/config/settings.ts';
import type { Context } from '../../workspace/context.ts';
import { OUT_FOLDER } from '../../workspace/paths/layout.ts';
import { SOURCE_LEVELS } from '../forest/forest.ts';
import type { HelperThread } from '../processes/helper-thread.ts';

interface Services extends RuleServices {
  readonly pdfium?: PdfiumProbe;
  readonly modelClient?: ModelClient;
  readonly thread?: HelperThread;
}

const builtInRules = (settings: Settings, services: Services): AnyRuleDefinition[] => [
  extractRule(settings.extract, services.pdfium),
  ocrRule({ ...settings.extract, ...settings.ocr }, services.pdfium),
  combineRule,
  ...(settings.model && services.hasOutline ? [modelRule(settings.model, services.modelClient)] : []),
  ...STORES.flatMap((kind) => {
    const rule = kind.rule(settings, services);
    return rule ? { ...(services.thread?.adopt(rule) ?? rule), store: kind.name } : [];
  }),
];

const LEVELS: Record<NodeKind, Level> = { docket: 'root', comment: 'branch', attachment: 'leaf' };

const schema = (): Schema => ({
  nouns: { root: 'docket', branch: 'comment', leaf: 'attachment' },
  sources: SOURCE_LEVELS,
  stores: STORES.map(({ name }) => name),
});

function contentOf(value: unknown): string | Uint8Array {
  return typeof value === 'string' || value instanceof Uint8Array
    ? value
    : `${JSON.stringify(value, null, 2)}\n`;
}

/** Attachments share their comment's folder, so their outputs carry their names. A null value writes no file. */
function fileOutput(each: NodeKind, name: string): Outputs<unknown> {
  const pathFor = (attachment: string | undefined): string =>
    `${OUT_FOLDER}/${attachment === undefined ? '' : `${attachment.replaceAll(/[\\/]|^\./g, '_')}.`}${name}`;
  return {
    names: [pathFor(each === 'attachment' ? '<attachment>' : undefined)],
    render: (value, { leaf }) => (value === null ? [] : [{ path: pathFor(leaf), content: contentOf(value) }]),
  };
}

function toRule({ each, output, ...definition }: AnyRuleDefinition): Rule {
  const outputs = output === undefined ? definition.outputs : fileOutput(each, output);
  return { ...definition, level: LEVELS[each], outputs } as Rule;
}

const codeOf = (definition: AnyRuleDefinition): string =>
  Object.values(definition)
    .filter((value) => typeof value === 'function')
    .join('\n');

/** Without `services`, a rule that needs a model can use stored results but make none. */
export function ruleSetOf(settings: Settings, jobs = 1, services: Services = {}): RuleSet {
  const rules = [
    ...builtInRules(settings, services).map((rule): Rule => ({ ...toRule(rule), runsWhenRetired: true })),
    ...settings.rules.map((rule): Rule => ({ concurrency: jobs, ...toRule(rule), code: codeOf(rule) })),
  ];
  try {
    return new RuleSet(rules, schema(), fastHash);
  } catch (error) {
    throw error instanceof BadRules ? configError(error.message, error.remedy) : error;
  }
}

/** Returns the rules of a workspace as it is now. */
export const ruleSetIn = (
  { layout, config }: Pick<Context, 'layout' | 'config'>,
  jobs = 1,
  services: Services = {},
): RuleSet => ruleSetOf(config, jobs, { ...services, hasOutline: existsSync(layout.topics) });

/** Returns the names of the rules that run on notices and the corpus. None writes a file, so users' folders are only read. */
export function documentRulesIn(rules: RuleSet): string[] {
  const stores = STORES.filter(({ holdsDocuments }) => holdsDocuments).map(({ name }) => name);
  const storeRules = rules.ordered.filter(({ store }) => store !== undefined && stores.includes(store));
  return rules.withInputs(storeRules.map(({ name }) => name)).map(({ name }) => name);
}
