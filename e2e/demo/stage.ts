import type { ModelServer } from '../model/server';
import { Repository } from '../support/repository';
import type { Sandbox } from '../support/sandbox';
import { PROMPT, SAMPLE_FILES, Story } from './story';

/** The request that opens the story's tab. */
export const FIRST_SESSION = { agent: 'claude', args: ['--permission-mode', 'plan'], prompt: PROMPT };

/** Puts the pinned agents and the sample repository in a throw-away home, and has the model tell the story. */
export function setStage(sandbox: Sandbox, model: ModelServer): void {
  sandbox.installAgents();
  Repository.at(sandbox.project, sandbox.env, SAMPLE_FILES);
  const story = new Story(sandbox.project);
  model.otherwise = (request) => story.next(request);
}
