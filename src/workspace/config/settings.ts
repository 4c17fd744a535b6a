// The settings that `pipeline.config.ts` may hold, and their defaults.

import type { AnyRuleDefinition } from '../../../rules/define.ts';
import type { ExtractSettings } from '../../../rules/extract.ts';
import { DEFAULT_LIMITS } from '../../../rules/limits.ts';
import type { CorpusSettings } from './corpus.ts';
import { type EmbedConfig, type EmbedSettings, embedSettingsOf } from './embed.ts';
import { type ModelConfig, type ModelSettings, modelSettingsOf } from './model.ts';
import type { SourceConfig } from './sources.ts';

/** Stores and multi-file outputs are for built-in rules. */
export type UserRule = Omit<AnyRuleDefinition, 'store' | 'outputs' | 'brief' | 'ignoresSeals'>;

export interface Settings extends SourceConfig {
  readonly corpus: CorpusSettings;
  readonly extract: ExtractSettings;
  readonly ocr: { readonly enabled: boolean; readonly languages: readonly string[] };
  readonly seal: { readonly auto: boolean; readonly quietDays: number };
  readonly bib: { readonly notes: boolean };
  /** Absent until it is configured. */
  readonly embed?: EmbedSettings;
  /** The language model that suggests coding. Absent until it is configured. */
  readonly model?: ModelSettings;
  readonly rules: readonly UserRule[];
}

export type Config = {
  readonly [Key in Exclude<keyof Settings, 'embed' | 'model'>]?: Settings[Key] extends readonly unknown[]
    ? Settings[Key]
    : Partial<Settings[Key]>;
} & { readonly embed?: EmbedConfig; readonly model?: ModelConfig };

/** Returns the config unchanged. It exists so that an editor can check the config's types. */
export const defineConfig = (config: Config): Config => config;

/** A key that is set to undefined, as by `process.env.X`, keeps its default. */
function withDefaults<T extends object>(defaults: T, given: Partial<T> = {}): T {
  return {
    ...defaults,
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };
}

export const settingsOf = (config: Config): Settings => ({
  dockets: config.dockets ?? [],
  discover: config.discover ?? [],
  sources: config.sources ?? {},
  withdrawn: config.withdrawn ?? 'set-aside',
  corpus: withDefaults<CorpusSettings>({ folders: [] }, config.corpus),
  extract: withDefaults<ExtractSettings>(
    { pdf: 'pdfium', libreoffice: false, ...DEFAULT_LIMITS },
    config.extract,
  ),
  ocr: withDefaults<Settings['ocr']>({ enabled: true, languages: ['eng'] }, config.ocr),
  seal: withDefaults<Settings['seal']>({ auto: true, quietDays: 30 }, config.seal),
  bib: withDefaults<Settings['bib']>({ notes: false }, config.bib),
  embed: config.embed && embedSettingsOf(config.embed),
  model: config.model && modelSettingsOf(config.model, config.embed),
  rules: config.rules ?? [],
});
