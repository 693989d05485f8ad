import type { ModelServer } from '../model/server';
import { Repository } from '../support/repository';
import type { Sandbox } from '../support/sandbox';
import { PROMPT, SAMPLE_FILES, Story } from './story';

/** The request that opens the story's task. */
export const FIRST_TASK = { agent: 'claude', worktree: 'discount-codes', plansFirst: true, prompt: PROMPT };

/** Puts the pinned agents and the sample repository in a throw-away home, and has the model tell the story in each task. */
export function setStage(sandbox: Sandbox, model: ModelServer): void {
  sandbox.installAgents();
  Repository.at(sandbox.project, sandbox.env, SAMPLE_FILES);
  model.title = 'Add discount codes';
  const stories = new Map<string, Story>();
  model.otherwise = (request) => {
    const [, folder = sandbox.project] = /working directory: ([^\s\\]+)/i.exec(request.body) ?? [];
    const story = stories.get(folder) ?? new Story(folder);
    stories.set(folder, story);
    return story.next(request);
  };
}
