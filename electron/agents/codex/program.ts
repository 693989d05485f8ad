import type { Agent } from '../agent';

export const CODEX = {
  name: 'Codex',
  program: {
    command: 'codex',
    installHint: 'npm install -g @openai/codex',
    reportsVersion: true,
    testedVersion: '0.177.3',
  },
} satisfies Pick<Agent, 'name' | 'program'>;
