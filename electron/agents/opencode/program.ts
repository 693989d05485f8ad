import type { Agent } from '../agent';

export const OPENCODE = {
  name: 'OpenCode',
  program: {
    command: 'opencode',
    installHint: 'npm install -g opencode-ai',
    reportsVersion: true,
    testedVersion: '1.19.5',
  },
} satisfies Pick<Agent, 'name' | 'program'>;
