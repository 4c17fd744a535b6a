// A dry run: the steps that a build would run on what is held.

import { plan as planSteps } from '../../graph/plan.ts';
import type { Request } from '../../graph/request.ts';
import { OCR } from '../../rules/names.ts';
import { PdfiumProbe } from '../../rules/readers/pdfium-probe.ts';
import { brokenSealAt, type Failure, failureOf, nodeName } from '../build/reports/failures.ts';
import type { ModelForecast } from '../build/reports/model-report.ts';
import { noticeOfOutdatedOcr } from '../build/reports/outdated-ocr.ts';
import { requestToReadAgain } from '../build/session/fallback-text.ts';
import { ruleSetIn } from '../build/session/rule-list.ts';
import { reading, type Session } from '../build/session/session.ts';
import type { Context } from '../workspace/context.ts';
import { checkDocketsAreReachable } from '../workspace/paths/broken-links.ts';
import { selectToPlan } from '../workspace/targets/targets.ts';
import { checkPlanOptions, type PlanOptions, engineRequestOf } from './building/request.ts';

export interface PlanStep {
  readonly node: string;
  /** The attachment, for a rule that runs on each. */
  readonly file?: string;
  readonly rule: string;
  /** `may` runs only if an earlier step's output turns out different. */
  readonly certainty: 'will' | 'may';
  readonly reason: string;
}

export interface Plan {
  readonly steps: readonly PlanStep[];
  /** Comments and documents that are gone, and whose rows a build would remove. */
  readonly removed?: readonly string[];
  /** What could not be planned: targets that are not held yet, and folders that could not be read. */
  readonly failures?: readonly Failure[];
  /** What to know before building, such as costly work that an upgrade repeats. */
  readonly notices?: readonly string[];
  /** What the build would send to the language model, if one is configured. */
  readonly model?: ModelForecast;
}

const nameOf = ({ node, file, rule }: PlanStep): string => JSON.stringify([node, file, rule]);

/** Returns the steps with which a build would first replace text that was read without PDFium. */
async function stepsToReadAgain(
  { config }: Context,
  session: Session,
  request: Request,
): Promise<PlanStep[]> {
  if (config.extract.pdf !== 'pdfium') return [];
  const pdfium = new PdfiumProbe(config.extract);
  const readAgain = await requestToReadAgain(session, request, pdfium, new AbortController().signal);
  const steps: PlanStep[] = [];
  // Without `only`, the plan also lists the steps that follow from the new text.
  for await (const node of readAgain
    ? planSteps(session, { ...readAgain, only: request.only, skip: request.skip })
    : []) {
    for (const { ref, leaf, rule } of 'steps' in node ? node.steps : []) {
      const certainty = readAgain?.only?.includes(rule) ? 'will' : 'may';
      const reason = 'a file of this comment was read without PDFium, which now loads';
      steps.push({ node: nodeName(ref), ...(leaf && { file: leaf }), rule, certainty, reason });
    }
  }
  return steps;
}

export async function plan(context: Context, options: PlanOptions = {}): Promise<Plan> {
  const rules = ruleSetIn(context);
  checkPlanOptions(options, rules);
  checkDocketsAreReachable(context.layout);
  const { selection, absent } = selectToPlan(context, options.targets ?? []);
  return reading(context, rules, async (session) => {
    const [steps, removed]: [PlanStep[], string[]] = [[], []];
    const failures: Failure[] = absent.map((message) => ({ message }));
    const { outline, failure } = (await session.topics.outline()) ?? {};
    if (failure) failures.push(failure);
    const request = engineRequestOf(options, selection, session.collections);
    let outdatedPages = 0;
    for await (const node of planSteps(session, request)) {
      if (node.kind === 'unreadable') failures.push(failureOf(node));
      else if (node.kind === 'breaks-seal') failures.push(brokenSealAt(node.ref));
      else if (node.kind === 'gone') removed.push(nodeName(node.ref));
      else {
        for (const { ref, leaf, rule, certainty, reason, outdatedParts } of node.steps) {
          if (rule === OCR && outdatedParts && session.runtime.forest.sealOf(ref.tree) === undefined)
            outdatedPages += outdatedParts;
          steps.push({ node: nodeName(ref), ...(leaf && { file: leaf }), rule, certainty, reason });
        }
      }
    }
    const readAgain = await stepsToReadAgain(context, session, request);
    const listed = new Set(readAgain.length > 0 ? steps.map(nameOf) : []);
    for (const step of readAgain) if (!listed.has(nameOf(step))) steps.push(step);
    const { model } = context.config;
    const asking =
      model &&
      (await (
        await import('../build/model/forecast.ts')
      ).forecastForDryRun(context, session, model, request));
    const notices = [
      ...(outline?.warnings ?? []),
      ...(outdatedPages > 0 ? [noticeOfOutdatedOcr(outdatedPages)] : []),
      ...(asking?.notices ?? []),
    ];
    return {
      steps,
      ...(removed.length > 0 && { removed }),
      ...(failures.length > 0 && { failures }),
      ...(notices.length > 0 && { notices }),
      ...(asking && { model: asking.model }),
    };
  });
}
