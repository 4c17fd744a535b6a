// Sends one build's questions to the language model, within the build's limit. It contacts no host until it is asked.

import { createHash } from 'node:crypto';
import { TransientError } from '../../../graph/rule.ts';
import { nothingFits, type Question, SHORTEST_TO_HALVE } from '../../../rules/model/question.ts';
import type { ModelSettings } from '../../workspace/config/model.ts';
import type { Context } from '../../workspace/context.ts';
import { type ChatHost, chatHostsOf } from './chat-hosts.ts';
import { HostPool } from './pool.ts';
import { estimatedTokens, promptFor } from './prompt.ts';

/** The build has sent `maxRequests`. This is no failure: the step is left for the next build. */
export class LimitReached extends TransientError {}

/** After this many short texts in a row were too long, halving every other comment would only waste requests. */
const MOST_SHORT_MISFITS = 8;

type Reply = readonly unknown[] | 'over-limit';

/** Estimates the tokens that one request sends. */
export const tokensIn = ({ text, topics }: Question, { backend }: ModelSettings): number =>
  estimatedTokens(text, 'code' in backend ? JSON.stringify(topics) : promptFor(topics, backend.instructions));

export class Asker {
  /** Each try counts, whether or not it was answered. */
  readonly sent = { requests: 0, tokens: 0 };
  readonly hosts: readonly ChatHost[];
  readonly #pool: HostPool<ChatHost, Question, Reply>;
  readonly #maxRequests: number;
  /** What came of each question that got no answer, by its digest. Otherwise each copy would send the text again. */
  readonly #unanswered = new Map<string, Error | 'too-long'>();
  /** The host's failure on the latest request, if it failed and is to be tried again. */
  #trouble: string | undefined;
  #shortMisfits = 0;

  constructor(
    settings: ModelSettings,
    place: Pick<Context, 'config' | 'environment'>,
    { notice, onSent }: { notice: (message: string) => void; onSent: () => void },
  ) {
    this.hosts = chatHostsOf(settings, place);
    this.#maxRequests = settings.maxRequests;
    this.#pool = new HostPool<ChatHost, Question, Reply>(this.hosts, {
      batchSize: 1,
      words: { activity: 'Asking the model', noHost: 'no host of the model answers', texts: 'pieces' },
      notice,
      async check(hosts, signal) {
        const identities = await Promise.all(hosts.map((host) => host.identify(signal)));
        return identities.map((identity) => (identity.kind === 'identity' ? undefined : identity));
      },
      send: async (host, [question], signal) => {
        if (this.#isAtLimit) return ['over-limit'];
        this.sent.requests++;
        this.sent.tokens += tokensIn(question!, settings);
        const answer = await host.ask(question!, signal);
        onSent();
        if (answer.kind === 'findings') this.#shortMisfits = 0;
        if (answer.kind === 'too-long' && question!.text.length < SHORTEST_TO_HALVE) this.#shortMisfits++;
        const isHostsFault = answer.kind === 'down' || answer.kind === 'busy';
        this.#trouble = isHostsFault ? `${host.label} ${answer.detail}` : undefined;
        return answer.kind === 'findings' ? [answer.findings] : answer;
      },
    });
  }

  get #isAtLimit(): boolean {
    return this.sent.requests >= this.#maxRequests;
  }

  async ask(question: Question): Promise<readonly unknown[] | 'too-long'> {
    if (this.#shortMisfits >= MOST_SHORT_MISFITS) throw nothingFits();
    const digest = createHash('sha256').update(JSON.stringify(question)).digest('base64');
    const answer =
      this.#unanswered.get(digest) ??
      (this.#isAtLimit ? 'over-limit' : await this.#pool.submit(question).catch((error: Error) => error));
    // A limit that was used up on a host that is down must not pass for a build that went well.
    if (answer === 'over-limit')
      throw this.#trouble ? new TransientError(`${this.#trouble}.`) : new LimitReached();
    if (answer === 'too-long' || answer instanceof Error) this.#unanswered.set(digest, answer);
    if (answer instanceof Error) throw answer;
    return answer;
  }

  close(): void {
    this.#pool.close();
  }
}
