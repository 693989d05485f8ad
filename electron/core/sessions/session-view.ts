import { currentStatus, isLive, type SessionSummary, type SessionView } from '@shared/session';
import type { Observation } from '../../agents/agent';
import type { Session } from './session';

export function summaryOf({ record, terminal, title, state, ports }: Session): SessionSummary {
  const { id, agent, dir, conversationId = null, exit } = record;
  const pid = terminal && !exit ? terminal.pid : null;
  return {
    id,
    agent,
    dir,
    title,
    pid,
    state,
    conversationId,
    status: currentStatus(record.status, Date.now()),
    ports: pid ? ports : [],
    exit,
  };
}

export function viewOf(session: Session): SessionView {
  const { record, agent, terminal, problem } = session;
  const { detail, unavailable, limit }: Observation = isLive(session.state) ? session.observation : {};
  const continuation = limit?.continuesByItself ? 'by-itself' : record.continueAt ? 'scheduled' : 'offered';
  return {
    ...summaryOf(session),
    ...{ agentName: agent.name, workspace: record.workspace, terminalId: terminal?.id },
    ...{ detail, unavailable, problem, resumable: record.hasMessages },
    commandLine: agent.isCommandLine ? record.args.join(' ') : undefined,
    limit: limit && { resetsAt: limit.resetsAt, continuation },
  };
}
