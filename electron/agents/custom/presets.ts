import type { CustomAgent } from '@shared/settings';

/** From each agent's own documentation. No test runs these programs. */
export const PRESETS: CustomAgent[] = [
  {
    id: 'gemini',
    name: 'Gemini CLI',
    command: 'gemini',
    promptFlags: '--include-directories {promptFolder} --prompt-interactive {prompt}',
    idFlags: '--session-id {id}',
    resumeFlags: '--resume {id}',
  },
  {
    id: 'qwen',
    name: 'Qwen Code',
    command: 'qwen',
    promptFlags: '--include-directories {promptFolder} --prompt-interactive {prompt}',
    idFlags: '--session-id {id}',
    resumeFlags: '--resume {id}',
  },
  { id: 'cursor', name: 'Cursor', command: 'cursor-agent', promptFlags: '{prompt}', resumeFlags: '--continue' },
  { id: 'amp', name: 'Amp', command: 'amp', promptFlags: '{stdin}', resumeFlags: 'threads continue' },
  { id: 'droid', name: 'Droid', command: 'droid', promptFlags: '{prompt}', resumeFlags: '--resume' },
  // Its --prompt opens no interface.
  { id: 'kimi', name: 'Kimi', command: 'kimi', resumeFlags: '--continue' },
];

export const ANTIGRAVITY: CustomAgent = {
  id: 'antigravity',
  name: 'Antigravity',
  command: 'agy',
  promptFlags: '--add-dir {promptFolder} --prompt-interactive {prompt}',
  resumeFlags: '--continue',
};
