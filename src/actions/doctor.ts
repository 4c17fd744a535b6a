// Tries everything that a build of this workspace would use, all at once, and says what works.
// Non-goals: changing anything, and finding damage deep in the data, which `verify` does.

import { setMaxListeners } from 'node:events';
import { ProcessPool } from '../build/processes/pool.ts';
import { checkCount } from '../option-checks.ts';
import type { Context } from '../workspace/context.ts';
import { type CheckResult, runCheck } from './doctor/check.ts';
import { databaseChecks } from './doctor/databases.ts';
import { languageModelChecks } from './doctor/language-model.ts';
import { modelChecks, withSpareHosts } from './doctor/models.ts';
import { readerChecks } from './doctor/readers.ts';
import { withoutSecrets } from './doctor/secrets.ts';
import { sourceChecks } from './doctor/sources.ts';

export type { CheckResult };

// With the time that the command takes to start and to end, the answer comes within ten seconds.
const DEFAULT_SECONDS = 8;
const MOST_SECONDS = 3600;
// The readers, OCR and LibreOffice are each slow to start, so none waits for another.
const READER_PROCESSES = 3;

export interface DoctorOptions {
  /** Opens no connection: to a source, to Postgres or to a model. */
  readonly offline?: boolean;
  /** How long the checks may take. Default 8. */
  readonly timeoutSeconds?: number;
  readonly signal?: AbortSignal;
}

export interface Diagnosis {
  /** Whether no check failed. */
  readonly ok: boolean;
  readonly checks: readonly CheckResult[];
}

export async function doctor(context: Context, options: DoctorOptions = {}): Promise<Diagnosis> {
  checkCount('--timeout', options.timeoutSeconds, 1);
  const { offline = false, signal: interruption } = options;
  const seconds = Math.min(options.timeoutSeconds ?? DEFAULT_SECONDS, MOST_SECONDS);
  interruption?.throwIfAborted();

  const stopping = new AbortController();
  const { signal } = stopping;
  const stop = (): void => stopping.abort();
  // Every check listens to the signal.
  setMaxListeners(0, signal);
  const timer = setTimeout(stop, seconds * 1000);
  interruption?.addEventListener('abort', stop);
  const pool = new ProcessPool({ size: READER_PROCESSES });
  try {
    const checks = [
      ...sourceChecks(context),
      ...readerChecks(context.config, pool),
      ...modelChecks(context),
      ...languageModelChecks(context),
      ...databaseChecks(context),
    ];
    const results = await Promise.all(checks.map((check) => runCheck(check, { offline, seconds, signal })));
    interruption?.throwIfAborted();
    const shown = withSpareHosts(results).map((result) => withoutSecrets(result, context.environment));
    return { ok: shown.every(({ status }) => status !== 'failed'), checks: shown };
  } finally {
    clearTimeout(timer);
    interruption?.removeEventListener('abort', stop);
    await pool.close();
  }
}
