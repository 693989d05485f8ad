import type { Attachment } from '@shared/composer';
import { Refusal } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import type { NewTaskOptions } from '@shared/new-task';
import { whyNoPlan } from '../../agents/prompt';
import type { Parts } from '../parts';
import { checkUploads, storeFile, storeImage } from '../sessions/uploads';
import type { HandlersOf } from './handlers';

async function agentsOnOffer({ agents, agentChoices, settings }: Parts): Promise<NewTaskOptions['agents']> {
  const usable = (all: Parts['agentChoices']['all'] = []): NewTaskOptions['agents'] =>
    all
      .filter(({ installed, takesPrompt }) => installed && takesPrompt)
      .map(({ id, name }) => ({ id, name, whyNoPlan: whyNoPlan(agents.get(id), settings.argumentsOf(id)) }));
  const known = usable(agentChoices.all);
  // One may have been installed since the app started.
  return known.length > 0 ? known : usable(await agentChoices.find());
}

async function pathsOf({ home }: Parts, images: Attachment[]): Promise<string[]> {
  if (images.length > LIMITS.answerImages) throw new Refusal(`A prompt takes up to ${LIMITS.answerImages} images.`);
  await checkUploads(home, images);
  return images.map(({ path }) => path);
}

export function newTaskHandlers(parts: Parts): HandlersOf<'newTask'> {
  const { home, agents, newTasks } = parts;
  const { offers } = newTasks;
  return {
    async 'newTask.options'({ dir }) {
      const [options, onOffer] = await Promise.all([offers.options(dir), agentsOnOffer(parts)]);
      return { ...options, agents: onOffer };
    },
    'newTask.fetch': ({ dir, ...asked }) => offers.fetch(dir, asked),
    'newTask.outlook': ({ dir, agents: ids, ...asked }) => offers.outlook(dir, asked, ids),
    'newTask.files': ({ dir, ...asked }) => offers.files(dir, asked),
    'newTask.store': ({ name, bytes, isImage }) => (isImage ? storeImage : storeFile)(home, name, bytes),
    'newTask.setUpOffer': ({ dir }) => offers.setUpOffer(dir),
    'newTask.agreeToSetUp': ({ dir, setUp }) => offers.agreeToSetUp(dir, setUp),
    'newTask.start': async ({ agents: ids, images, viewer, staysBehind, ...task }) =>
      newTasks.startEach([...new Set(ids.map((id) => agents.get(id)))], {
        ...task,
        images: await pathsOf(parts, images),
        args: [],
        shownTo: staysBehind ? {} : { viewer },
      }),
    'newTask.skipSetUp': ({ dir, viewer }) => newTasks.skipSetUp(dir, { viewer }),
  };
}
