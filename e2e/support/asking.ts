// What the scripted model does to make each agent ask in its own way.
import type { Step } from '../model/dialect';
import type { ModelServer } from '../model/server';
import type { AgentId } from './sandbox';

const OPTIONS = [
  { label: 'Rye', description: 'Dense & <dark>' },
  { label: 'Spelt', description: 'Nutty' },
];

/** Codex asks only in Plan mode, and for one choice at a time. */
export const QUESTION: Record<AgentId, Step> = {
  claude: {
    tool: 'AskUserQuestion',
    args: { questions: [{ question: 'Which flour?', header: 'Flour', multiSelect: true, options: OPTIONS }] },
  },
  codex: {
    tool: 'request_user_input',
    args: { questions: [{ id: 'flour', question: 'Which flour?', header: 'Flour', options: OPTIONS }] },
  },
  opencode: {
    tool: 'question',
    args: { questions: [{ question: 'Which flour?', header: 'Flour', multiple: true, options: OPTIONS }] },
  },
};

const FLOUR = { question: 'Which flour?', header: 'Flour', options: OPTIONS };

/** One that takes a single choice, so that Enter answers it. */
export const SINGLE_QUESTION: Record<AgentId, Step> = {
  claude: { tool: 'AskUserQuestion', args: { questions: [{ ...FLOUR, multiSelect: false }] } },
  codex: QUESTION.codex,
  opencode: { tool: 'question', args: { questions: [FLOUR] } },
};

/** Codex enters its Plan mode by the message "/plan". OpenCode also needs OPENCODE_EXPERIMENTAL_PLAN_MODE. */
export const PLAN_MODE: Record<AgentId, string[]> = {
  claude: ['--permission-mode', 'plan'],
  codex: [],
  opencode: ['--agent', 'plan'],
};

/** Call it once the model has had a message in plan mode, which names the file for the plan. */
export function proposing(agent: AgentId, model: ModelServer, plan: string): Step[] {
  if (agent === 'codex') return [{ say: `<proposed_plan>\n${plan}\n</proposed_plan>\n` }];
  return planSteps(model.requests.at(-1)?.body ?? '', plan, agent === 'claude' ? 'ExitPlanMode' : 'plan_exit');
}

/** A request in plan mode names it. */
export const PLAN_FILE = /\/[^\s"]*plans\/[\w-]+\.md/;

/** Writes the plan to the file that a request in plan mode names, and asks to leave that mode. */
export function planSteps(body: string, plan: string, tool: 'ExitPlanMode' | 'plan_exit'): Step[] {
  const [write = ''] = PLAN_FILE.exec(body) ?? [];
  return [
    { write, content: plan },
    { tool, args: {} },
  ];
}
