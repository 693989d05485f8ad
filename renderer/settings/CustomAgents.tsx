import type { CustomAgent } from '@shared/settings';
import { X } from 'lucide-react';
import type { FormEvent, ReactElement } from 'react';
import { create } from 'zustand';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { Button } from '../ui/Button';
import { IconButton } from '../ui/IconButton';
import { Problem } from '../ui/Problem';
import { useAttempt } from '../ui/use-attempt';

const NO_ENTRY = { name: '', command: '' };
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

export function CustomAgents(): ReactElement {
  const customAgents = useApp((state) => state.settings.customAgents);
  const { attempt, problem, setProblem } = useAttempt();
  const entry = useEntry();
  const save = (agents: CustomAgent[], onSaved?: () => void): void => {
    setProblem(undefined);
    attempt(() => request('settings.change', { customAgents: agents }).then(onSaved));
  };
  const add = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const [name, command] = [entry.name.trim(), entry.command.trim()];
    if (!name || !command) setProblem('Give the agent a name and a command.');
    else save([...customAgents, { id: idFor(name), name, command }], () => useEntry.setState(NO_ENTRY));
  };
  return (
    <section aria-label="Other agents">
      <h3 className="caption">Other agents</h3>
      {customAgents.map((agent) => (
        <div key={agent.id} className="setting">
          <span className="clip">{agent.name}</span>
          <span className="row">
            <code className="grow clip dim">{agent.command}</code>
            <IconButton
              label={`Remove ${agent.name}`}
              icon={X}
              onClick={() => save(customAgents.filter((each) => each !== agent))}
            />
          </span>
        </div>
      ))}
      <form className="setting" onSubmit={add}>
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
          <Button label="Add" type="submit" />
        </span>
      </form>
      <Problem className="setting-problem" text={problem} />
    </section>
  );
}
