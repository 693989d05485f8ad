// What the demo's scripted model does: it asks a question, proposes a plan until that is approved, makes an
// edit, and takes up one review.
import { join } from 'node:path';
import type { Answer } from '@shared/page';
import type { Step } from '../model/dialect';
import type { ModelRequest } from '../model/server';
import { PLAN_FILE, planSteps } from '../support/asking';

export const PROMPT = 'Add discount codes to the cart.';

const SCRIPTED = 'This demo’s model is a script, and does not understand what you write.';

const HOW_TO_BEGIN = `${SCRIPTED} It has one story. To hear it, start a task for Claude Code with “Plan first” ticked, and the prompt “${PROMPT}”`;

const CART = `export function total(items) {
  return items.reduce((sum, { cents, count }) => sum + cents * count, 0);
}
`;

const CART_TEST = `import assert from 'node:assert';
import test from 'node:test';
import { total } from './cart.js';

test('adds up the items', () => assert.equal(total([{ cents: 350, count: 2 }]), 700));
`;

export const SAMPLE_FILES: Record<string, string> = {
  'README.md': `# Bakery\n\nA sample repository for Recto’s demo. ${SCRIPTED}\n`,
  '.npmrc': 'update-notifier=false\n',
  'cart.js': CART,
  'cart.test.js': CART_TEST,
  'package.json': `${JSON.stringify({ name: 'bakery', type: 'module', scripts: { test: 'node --test' } }, null, 2)}\n`,
};

const DISCOUNTS = [
  { label: 'A percentage', description: '10% off the total', code: 'Math.round(cents * 0.9)' },
  { label: 'A fixed amount', description: '200 cents off the total', code: 'Math.max(0, cents - 200)' },
] as const;
type Discount = (typeof DISCOUNTS)[number];

const QUESTION: Step = {
  tool: 'AskUserQuestion',
  args: {
    questions: [
      {
        question: 'What should a code take off?',
        header: 'Discount',
        multiSelect: false,
        options: DISCOUNTS.map(({ label, description }) => ({ label, description })),
      },
    ],
  },
};

function planFor({ description }: Discount, revision: number): string {
  const revised =
    revision > 1 ? `\n\n## Revision ${revision}\n\nA real model would have worked your comments in here.` : '';
  return `# Discount codes

> ${SCRIPTED} Select some words to comment on them, or approve.

1. \`total\` in \`cart.js\` takes a code as its second argument.
2. The code \`CRUMB\` takes ${description}.
3. An unknown code changes nothing.${revised}`;
}

function editFor({ code }: Discount, project: string, lookedUp = 'code'): Step[] {
  const path = join(project, 'cart.js');
  const content = `const CODES = new Map([['CRUMB', (cents) => ${code}]]);

export function total(items, code) {
  const full = items.reduce((sum, { cents, count }) => sum + cents * count, 0);
  return CODES.get(${lookedUp})?.(full) ?? full;
}
`;
  // Claude Code overwrites only a file that it has read.
  return [
    { tool: 'Read', args: { file_path: path } },
    { write: path, content },
  ];
}

function replyingTo(answers: string): Step {
  const ids = JSON.parse(answers).flatMap(({ comments }: Answer) => comments.flatMap(({ id }) => id ?? []));
  const text = 'As a script I cannot read this, so I have made codes work in lower case too.';
  return { mcp: 'report_work', args: { replies: ids.map((comment: string) => ({ comment, text })) } };
}

/** One telling, in one folder. */
export class Story {
  private stage: 'opening' | 'asked' | 'proposed' | 'edited' | 'reported' | 'reviewed' | 'over' = 'opening';
  private discount: Discount = DISCOUNTS[0];
  private revision = 0;

  constructor(private readonly project: string) {}

  /** The model's next steps, once it has taken all that it was given before. */
  next({ body, results }: ModelRequest): Step[] {
    const result = results.at(-1)?.text ?? '';
    const stage = /discount codes/i.test(body) && body.includes('AskUserQuestion') ? this.stage : 'over';
    if (stage === 'opening' && !PLAN_FILE.test(body)) return [{ say: HOW_TO_BEGIN }];
    if (stage === 'opening') return this.enter('asked', [QUESTION]);
    if (stage === 'asked') this.discount = DISCOUNTS.find(({ label }) => result.includes(label)) ?? this.discount;
    if (stage === 'proposed' && /approved your plan/.test(result))
      return this.enter('edited', editFor(this.discount, this.project));
    if (stage === 'asked' || stage === 'proposed')
      return this.enter('proposed', planSteps(body, planFor(this.discount, ++this.revision), 'ExitPlanMode'));
    const isEdited = /has been updated/.test(result);
    if (stage === 'edited' && isEdited)
      return this.enter('reported', [
        {
          mcp: 'report_work',
          args: { title: 'Add discount codes', summary: `CRUMB takes ${this.discount.description}.` },
        },
        { say: 'I have changed cart.js. Open Changes to review it.' },
      ]);
    const answers = /^\[\{.*"comments".*\}\]/.exec(result)?.[0];
    if (stage === 'reported' && answers) {
      const replying = answers.includes('howToReply') ? [replyingTo(answers)] : [];
      return this.enter('reviewed', [...replying, ...editFor(this.discount, this.project, 'code?.toUpperCase()')]);
    }
    if (stage !== 'edited' && stage !== 'reviewed') return [{ say: HOW_TO_BEGIN }];
    const outcome = isEdited ? 'I have taken up your review. Check the task, and land it.' : 'The edit was not made.';
    return this.enter('over', [{ say: `${outcome} That is the end of the script.` }]);
  }

  private enter(stage: Story['stage'], steps: Step[]): Step[] {
    this.stage = stage;
    return steps;
  }
}
