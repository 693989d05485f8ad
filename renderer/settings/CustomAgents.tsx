import type { CustomAgent } from '@shared/settings';
import { Pencil, X } from 'lucide-react';
import { type FormEvent, type ReactElement, useId } from 'react';
import { create } from 'zustand';
import { useApp } from '../base/app-store';
import { bridge, request } from '../base/bridge';
import { Button } from '../ui/Button';
import { IconButton } from '../ui/IconButton';
import { Problem } from '../ui/Problem';
import { useAttempt } from '../ui/use-attempt';
import { lineOf, variablesIn } from './variables-line';

/** With an `id`, it is that agent being edited. */
const NO_ENTRY = { id: '', name: '', command: '', promptFlags: '', idFlags: '', resumeFlags: '', variables: '' };
const OPTIONAL_FIELDS = [
  { key: 'promptFlags', label: 'Flags for a first prompt', example: '--prompt {prompt}' },
  { key: 'idFlags', label: 'Flags for a chosen id', example: '--session-id {id}' },
  { key: 'resumeFlags', label: 'Flags for resuming', example: '--resume {id}' },
  { key: 'variables', label: 'Variables', example: 'NAME=value OTHER="two words"' },
] as const;
/** What was typed outlasts the dialog, so that "Done" in place of "Add" loses nothing. */
const useEntry = create<typeof NO_ENTRY>()(() => NO_ENTRY);

function idFor(name: string): string {
  const slug = name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '')
    .slice(0, 40);
  return slug || `agent-${Date.now().toString(36)}`;
}

function entryOf({ env = {}, ...agent }: CustomAgent): typeof NO_ENTRY {
  const { id, name, command, promptFlags = '', idFlags = '', resumeFlags = '' } = agent;
  return { id, name, command, promptFlags, idFlags, resumeFlags, variables: lineOf(env, bridge.platform) };
}

function agentOf(entry: typeof NO_ENTRY, id: string | undefined): CustomAgent {
  const [name, command] = [entry.name.trim(), entry.command.trim()];
  if (!name || !command) throw new Error('Give the agent a name and a command.');
  return {
    id: id ?? idFor(name),
    name,
    command,
    promptFlags: entry.promptFlags.trim() || undefined,
    idFlags: entry.idFlags.trim() || undefined,
    resumeFlags: entry.resumeFlags.trim() || undefined,
    env: entry.variables.trim() ? variablesIn(entry.variables, bridge.platform) : undefined,
  };
}

export function CustomAgents(): ReactElement {
  const customAgents = useApp((state) => state.settings.customAgents);
  const { attempt, problem, setProblem } = useAttempt();
  const entry = useEntry();
  const edited = customAgents.find(({ id }) => id === entry.id);
  const formId = useId();
  const save = (agents: CustomAgent[]): Promise<void> => request('settings.change', { customAgents: agents });
  const attemptAfresh = (work: () => Promise<void>): void => {
    setProblem(undefined);
    attempt(work);
  };
  const add = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    attemptAfresh(async () => {
      const agent = agentOf(entry, edited?.id);
      await save(edited ? customAgents.map((each) => (each === edited ? agent : each)) : [...customAgents, agent]);
      useEntry.setState(NO_ENTRY);
    });
  };
  return (
    <section aria-label="Other agents">
      <h3 className="caption">Other agents</h3>
      {customAgents.map((agent) => (
        <div key={agent.id} className="setting">
          <span className="clip">{agent.name}</span>
          <span className="row">
            <code
              className="grow clip dim"
              title={[agent.command, agent.promptFlags, agent.idFlags, agent.resumeFlags].filter(Boolean).join('\n')}
            >
              {agent.command}
            </code>
            <IconButton label={`Edit ${agent.name}`} icon={Pencil} onClick={() => useEntry.setState(entryOf(agent))} />
            <IconButton
              label={`Remove ${agent.name}`}
              icon={X}
              onClick={() => attemptAfresh(() => save(customAgents.filter((each) => each !== agent)))}
            />
          </span>
        </div>
      ))}
      <form id={formId} className="setting" onSubmit={add}>
        <input
          className="field"
          aria-label="Name"
          placeholder="Name"
          value={entry.name}
          onChange={({ target }) => useEntry.setState({ name: target.value })}
        />
        <span className="row">
          <input
            className="field grow"
            aria-label="Command"
            placeholder="Command"
            value={entry.command}
            onChange={({ target }) => useEntry.setState({ command: target.value })}
          />
          <Button label={edited ? 'Save' : 'Add'} type="submit" />
        </span>
      </form>
      {(entry.name || entry.command) &&
        OPTIONAL_FIELDS.map(({ key, label, example }) => (
          <label key={key} className="setting">
            {label}
            <input
              className="field"
              form={formId}
              placeholder={`Optional: ${example}`}
              value={entry[key]}
              onChange={({ target }) => useEntry.setState({ [key]: target.value })}
            />
          </label>
        ))}
      <Problem className="setting-problem" text={problem} scrollsIntoView />
    </section>
  );
}
