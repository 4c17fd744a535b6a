// The last pass of a build, which asks the language model. It waits for every other rule, OCR included, because only
// then are the form letters known, and the amount of text that will be sent.

import type { BuildOutcome } from '../../../graph/build.ts';
import type { BuildEvent as EngineEvent } from '../../../graph/events.ts';
import type { BuildRequest, Request } from '../../../graph/request.ts';
import type { ModelClient } from '../../../rules/model/question.ts';
import { MODEL } from '../../../rules/names.ts';
import { Asker, LimitReached } from '../../services/models/asker.ts';
import type { ModelSettings } from '../../workspace/config/model.ts';
import type { Context } from '../../workspace/context.ts';
import type { BuildEvent } from '../reports/build-report.ts';
import type { ModelReport } from '../reports/model-report.ts';
import type { Session } from '../session/session.ts';
import { commentKey, describeForecast, type Forecast, forecast, requestForModel } from './forecast.ts';

export class ModelPass {
  readonly client: ModelClient;
  readonly #context: Context;
  readonly #settings: ModelSettings;
  readonly #asker: Asker;
  readonly #notice: (message: string) => void;
  readonly #counts = { droppedQuotes: 0, unknownTopics: 0, waiting: 0 };
  #forecast: Forecast | undefined;

  constructor(context: Context, settings: ModelSettings, onEvent: (event: BuildEvent) => void = () => {}) {
    this.#context = context;
    this.#settings = settings;
    this.#notice = (message) => onEvent({ kind: 'notice', message });
    let done = 0;
    const onSent = (): void => {
      const total = Math.max(++done, this.#forecast?.counts.requests ?? 0);
      onEvent({ kind: 'deferred', rule: MODEL, done, total });
    };
    this.#asker = new Asker(settings, context, { notice: this.#notice, onSent });
    this.client = {
      // This is twice what can be in flight, so that a question is waiting when a host comes free.
      concurrency: 2 * this.#asker.hosts.reduce((sum, { slots }) => sum + slots, 0),
      separate: (_record, sentences) => this.#forecast?.separate(sentences) ?? [sentences],
      ask: (question) => this.#asker.ask(question),
      noteDropped: ({ quotes, topics }) => {
        this.#counts.droppedQuotes += quotes;
        this.#counts.unknownTopics += topics;
      },
    };
  }

  get report(): ModelReport {
    return { ...this.#asker.sent, ...this.#counts };
  }

  /** Returns true for an event that the build should not report: this pass counts its progress in requests. */
  takes(event: EngineEvent): boolean {
    if (event.kind === 'deferred') return event.rule === MODEL;
    if (event.kind !== 'failed' || !(event.error instanceof LimitReached)) return false;
    this.#counts.waiting++;
    return true;
  }

  /** `request` is the build's, whose other rules have run. Returns undefined if the model has no work. */
  async run(
    session: Session,
    request: Request,
    signal: AbortSignal,
    derive: (request: Request & Pick<BuildRequest, 'postpones'>) => Promise<BuildOutcome>,
  ): Promise<BuildOutcome | undefined> {
    const own = requestForModel(request);
    const found = await forecast(this.#context.layout, session, this.#settings, own, signal);
    this.#counts.waiting = found.waiting;
    if (signal.aborted || found.comments.size === 0) return undefined;
    this.#forecast = found;
    describeForecast(found, this.#settings, this.#asker.hosts).forEach(this.#notice);
    return derive({
      ...own,
      skip: request.skip,
      // Any other rule that is still stale has failed in this build, and would only be reported again.
      only: own.only ?? session.rules.withDependents([MODEL]),
      // Nothing is sent that was not announced.
      postpones: ({ tree, branch }, { rule }) =>
        rule === MODEL && !found.comments.has(commentKey(tree, branch)),
    });
  }

  close(): void {
    this.#asker.close();
  }
}
