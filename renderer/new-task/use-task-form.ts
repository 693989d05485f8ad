import { messageOf } from '@shared/errors';
import type { NewTaskOptions, Outlook } from '@shared/new-task';
import { type Fork, Topic } from '@shared/topic';
import { useEffect, useMemo, useState } from 'react';
import { z } from 'zod';
import { create } from 'zustand';
import { useApp } from '../base/app-store';
import { mayAsk, request } from '../base/bridge';
import { keepText, keptValue } from '../base/kept-text';
import { type Loaded, useLoaded } from '../ui/use-loaded';

const TYPING_PAUSE_MS = 150;

/** All of a new task but its prompt. */
const Choices = z.object({
  agents: z.array(z.string()),
  models: z.record(z.string(), z.string()),
  /** By agent, where the user has picked one. */
  accounts: z.record(z.string(), z.string()),
  /** When it starts: "now", one of a wait's kinds, or the folder of the task that it follows. */
  when: z.string(),
  /** As it was typed. */
  time: z.string(),
  base: z.string(),
  prefersLocal: z.boolean(),
  branch: z.string(),
  plansFirst: z.boolean(),
  topic: Topic.optional(),
});
export type Choices = z.infer<typeof Choices>;

const KEPT_EDITS = 'task-choices';
const Edited = z.object({ folder: z.string().optional(), edits: Choices.partial() });

export interface TaskForm {
  options: Loaded<NewTaskOptions>;
  choices: Choices;
  /** With those that the dialog's own fetch has brought. */
  branches: string[];
  outlook: Loaded<Outlook>;
  isFetching: boolean;
  change(change: Partial<Choices>): void;
  /** The choices, once those that are remembered have come. */
  settled(): Promise<Choices & { dir: string }>;
  /** Looks again, after the repository's branches have changed. */
  refresh(): void;
}

/** What the user has changed of a folder's usual choices. It is kept as the prompt is, which may make no sense without it. */
const useEdited = create<z.infer<typeof Edited>>()(() => keptValue(KEPT_EDITS, Edited) ?? { edits: {} });
useEdited.subscribe((edited) => keepText(KEPT_EDITS, JSON.stringify(edited)));

export function forgetEdits(): void {
  useEdited.setState({ edits: {} });
}

function choicesFrom(options: NewTaskOptions | undefined, edits: Partial<Choices>): Choices {
  const { base = '', agents: onOffer = [], lastAgents = [], models = {}, plansFirst = false } = options ?? {};
  const offered = (wanted: (string | undefined)[]): string[] =>
    onOffer.map(({ id }) => id).filter((id) => wanted.includes(id));
  const usual = [lastAgents, [useApp.getState().settings.defaultAgent], [onOffer[0]?.id]].map(offered);
  const agents = edits.agents ? offered(edits.agents) : (usual.find(({ length }) => length > 0) ?? []);
  return {
    prefersLocal: false,
    branch: '',
    accounts: {},
    when: 'now',
    time: '',
    models,
    plansFirst,
    ...edits,
    base: edits.base ?? base,
    agents,
  };
}

/** As the requests take them. */
export function startingPointOf({ base, branch, prefersLocal, topic }: Choices): Partial<Choices> & { fork?: Fork } {
  return { base: base.trim() || undefined, branch: branch.trim() || undefined, prefersLocal, fork: topic?.fork };
}

/** The choices for a task in `folder`. It fetches at once, so that they are current and the start is quick. */
export function useTaskForm(folder: string | undefined): TaskForm {
  const loading = useMemo(async () => {
    if (!folder) throw new Error('A task needs a git repository. Open its folder first.');
    return { folder, ...(await request('newTask.options', { dir: folder })) };
  }, [folder]);
  const loaded = useLoaded(() => loading, [loading]);
  const options = loaded.value && loaded.value.folder !== folder ? {} : loaded;
  const edited = useEdited();
  const edits = edited.folder === folder ? edited.edits : {};
  const choices = choicesFrom(options.value, edits);
  const dir = options.value?.dir;

  // Not for each letter of a base that is being typed.
  const base = options.value?.branches.includes(choices.base) ? choices.base : options.value?.base;
  const wanted = `${dir} ${base}`;
  const { value: fetched } = useLoaded(async () => {
    if (!dir) return undefined;
    // The start fetches in any case.
    if (!mayAsk('newTask.fetch')) return { wanted, branches: undefined };
    const afresh = await request('newTask.fetch', { dir, base })
      .then(() => request('newTask.options', { dir }))
      .catch(() => undefined);
    return { wanted, branches: afresh?.branches };
  }, [wanted]);
  const isFetching = dir !== undefined && fetched?.wanted !== wanted;

  const [outlook, setOutlook] = useState<Loaded<Outlook>>({});
  const [looks, setLooks] = useState(0);
  const asked = JSON.stringify(dir && { dir, ...startingPointOf(choices), agents: choices.agents });
  useEffect(() => {
    if (!asked) return setOutlook({});
    let isWanted = true;
    const look = (): void =>
      void request('newTask.outlook', JSON.parse(asked)).then(
        (value) => isWanted && setOutlook({ value }),
        (error: unknown) => isWanted && setOutlook({ failure: messageOf(error) }),
      );
    const timer = setTimeout(look, TYPING_PAUSE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [asked, isFetching, looks]);

  return {
    options,
    choices,
    branches: (!isFetching && fetched?.branches) || options.value?.branches || [],
    outlook,
    isFetching,
    change: (change) =>
      useEdited.setState((last) => ({ folder, edits: { ...(last.folder === folder && last.edits), ...change } })),
    settled: () => loading.then((found) => ({ dir: found.dir, ...choicesFrom(found, edits) })),
    refresh: () => setLooks((count) => count + 1),
  };
}
