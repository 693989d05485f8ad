import type { Agent } from '../agent';

export const CODEX = {
  name: 'Codex',
  program: {
    command: 'codex',
    installHint: 'npm install -g @openai/codex',
    reportsVersion: true,
    testedVersion: '0.177.3',
    lacksBefore: [['0.163.0', 'does not report a turn that ends while Recto is closed']],
  },
} satisfies Pick<Agent, 'name' | 'program'>;
