import type { Agent } from '../agent';

export const OPENCODE = {
  name: 'OpenCode',
  program: {
    command: 'opencode',
    installHint: 'npm install -g opencode-ai',
    reportsVersion: true,
    testedVersion: '1.19.5',
    lacksBefore: [['1.17.0', 'may not report its conversation, or be told of an answer']],
  },
} satisfies Pick<Agent, 'name' | 'program'>;
