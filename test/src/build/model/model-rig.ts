// A workspace with an outline and a fake language model.

import type { BuildOptions } from '../../../../src/actions/build.ts';
import {
  type SuggestionScope,
  withSuggestions,
} from '../../../../src/stores/suggestions/read-suggestions.ts';
import { Layout } from '../../../../src/workspace/paths/layout.ts';
import { FakeLanguageModel } from '../../../fakes/language-model.ts';
import { inComment, Rig } from '../../../support/rig.ts';

export const OUTLINE = 'topics:\n  - id: fee\n    title: Fees\n  - id: rural\n    title: Rural care\n';

export class ModelRig extends Rig {
  host = new FakeLanguageModel();
  notices: string[] = [];

  /** `comments` are numbered from 1. */
  static async with(comments: readonly string[], settings = '') {
    const rig = new ModelRig();
    await rig.host.start();
    rig.write('topics.yaml', OUTLINE);
    rig.model(settings);
    comments.forEach((text, at) => rig.comment(at + 1, { text }));
    return rig;
  }

  /** A later key in `settings` takes the place of an earlier one. */
  model(settings = '') {
    this.config(`model: { provider: 'ollama', model: 'toy', url: '${this.host.url}', ...{ ${settings} } }`);
  }

  comment(number: number, record: object) {
    this.write(inComment(number, 'comment.json'), JSON.stringify(record));
  }

  async run(options: BuildOptions = {}) {
    this.notices = [];
    return (await this.library()).build({
      offline: true,
      onEvent: (event) => event.kind === 'notice' && this.notices.push(event.message),
      ...options,
    });
  }

  /** Builds, and returns the texts that were sent. */
  async sent(options?: BuildOptions) {
    const { failures } = await this.run(options);
    if (failures.length > 0) throw new Error(JSON.stringify(failures));
    return this.host.takeTexts().toSorted();
  }

  async forecast() {
    return (await (await this.library()).plan()).model!;
  }

  stored(scope: SuggestionScope = { by: 'model' }) {
    return withSuggestions(new Layout(this.root), (reader) => [...reader.suggestions(scope)]);
  }

  /** Returns each suggestion as its comment's number, its topic, its position and its quote. */
  suggested() {
    return this.stored()
      .map(
        ({ comment, topic, position, anchor }) =>
          `${Number(comment.slice(-4))} ${topic} ${position} ${anchor.exact}`,
      )
      .toSorted();
  }
}
