import { messageOf } from '@shared/errors';
import type { CustomAgent } from '@shared/settings';
import { X } from 'lucide-react';
import { type FormEvent, type ReactElement, useState } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { IconButton } from '../ui/IconButton';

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
  const [problem, setProblem] = useState<string>();
  const save = (agents: CustomAgent[], form?: HTMLFormElement): void => {
    setProblem(undefined);
    request('settings.change', { customAgents: agents }).then(
      () => form?.reset(),
      (error: unknown) => setProblem(messageOf(error)),
    );
  };
  const add = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const entries = new FormData(event.currentTarget);
    const [name = '', command = ''] = ['name', 'command'].map((key) => String(entries.get(key)).trim());
    save([...customAgents, { id: idFor(name), name, command }], event.currentTarget);
  };
  return (
    <section aria-label="Other agents">
      <h3>Other agents</h3>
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
        <input className="field" name="name" aria-label="Name" placeholder="Name" required />
        <span className="row">
          <input className="field grow" name="command" aria-label="Command" placeholder="Command" required />
          <button type="submit" className="button">
            Add
          </button>
        </span>
      </form>
      {problem && (
        <p className="setting-problem warn" role="alert">
          {problem}
        </p>
      )}
    </section>
  );
}
