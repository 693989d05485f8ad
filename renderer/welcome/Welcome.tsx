import './welcome.css';
import type { AgentChoice } from '@shared/session';
import { ArrowRight, Folder, FolderOpen, Server } from 'lucide-react';
import { type ComponentProps, type ReactElement, useEffect } from 'react';
import { inFront, useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { runCommand } from '../base/commands';
import { act, showFailure } from '../base/failures';
import { openWorkspace } from '../base/view';
import { Button } from '../ui/Button';
import { joinFacts, lastSegment, shortenPath } from '../ui/format';

/** With no folder chosen yet, picking an agent asks for one first. */
async function startAgent(agent: string): Promise<void> {
  const dir = useApp.getState().activeWorkspace ?? (await request('workspaces.pick', undefined));
  if (dir) await request('sessions.create', { agent, dir });
}

function RowButton(props: ComponentProps<'button'>): ReactElement {
  return (
    <li>
      <button type="button" className="row welcome-row" {...props} />
    </li>
  );
}

function AgentRow({ agent }: { agent: AgentChoice }): ReactElement {
  if (!agent.installed) {
    return (
      <li className="row welcome-row missing">
        <span className="grow">
          {agent.name} <span className="dim">is not installed</span>
          <code className="selectable">{agent.installHint}</code>
        </span>
      </li>
    );
  }
  return (
    <RowButton onClick={() => void startAgent(agent.id).catch(showFailure)}>
      <strong>{agent.name}</strong>
      <span className="grow dim">{joinFacts(agent.version, agent.isUntested && 'untested')}</span>
      <ArrowRight size={14} className="dim" aria-hidden />
    </RowButton>
  );
}

export function Welcome(): ReactElement {
  const { agents, settings, activeWorkspace, homeFolder } = useApp();
  useEffect(() => act('agents.findVersions', inFront()), []);
  const folders = [...new Set([...settings.recentFolders, ...(activeWorkspace ? [activeWorkspace] : [])])];
  return (
    <div className="welcome">
      <header>
        <h1>Recto</h1>
        <p className="dim">Your agent’s terminal on the left. What it wants you to read and answer on the right.</p>
      </header>
      <section aria-label="Workspace folder">
        <h2 className="caption">Folder</h2>
        <ul>
          {folders.map((dir) => (
            <RowButton
              key={dir}
              aria-pressed={dir === activeWorkspace}
              onClick={() => void openWorkspace(dir).catch(showFailure)}
            >
              <Folder size={14} className="dim" aria-hidden />
              <strong>{lastSegment(dir)}</strong>
              <span className="dim clip">{shortenPath(dir, homeFolder)}</span>
            </RowButton>
          ))}
          <RowButton onClick={() => act('workspaces.pick', undefined)}>
            <FolderOpen size={14} className="dim" aria-hidden />
            Open folder…
          </RowButton>
          <RowButton onClick={() => runCommand('open-on-host')}>
            <Server size={14} className="dim" aria-hidden />
            Open folder on a host…
          </RowButton>
        </ul>
      </section>
      <section aria-label="Agent">
        <h2 className="caption row">
          <span className="grow">Agent</span>
          {agents?.some(({ installed }) => !installed) && (
            <Button kind="link" label="Look again" onClick={() => act('agents.refresh', inFront())} />
          )}
        </h2>
        <ul>
          {agents?.map((agent) => <AgentRow key={agent.id} agent={agent} />) ?? (
            <li className="row welcome-row dim">Looking for agents…</li>
          )}
        </ul>
      </section>
    </div>
  );
}
