import { currentStatus, isLive, type SessionSummary, type SessionView } from '@shared/session';
import type { Observation } from '../../agents/observation';
import type { Session } from './session';
import { shortfallOf } from './shortfall';

/** What others have found out about a session. */
export type Findings = Pick<SessionSummary, 'ports' | 'activity' | 'branch' | 'changes' | 'conflicts' | 'memoryBytes'>;

export function summaryOf(session: Session, findings: Findings): SessionSummary {
  const { record, terminal, exit, title, state, phase, observation } = session;
  // On Windows it is 0 until the program has connected to its terminal.
  const pid = (terminal && !terminal.exit && terminal.pid) || null;
  return {
    id: record.id,
    agent: record.agent,
    dir: record.dir,
    title,
    pid,
    state,
    reachable: phase.name !== 'unreachable',
    conversationId: record.conversationId ?? null,
    status: currentStatus(record.status, Date.now()),
    ...findings,
    ports: pid ? findings.ports : [],
    exit,
    workspace: record.workspace,
    host: null,
    since: record.since?.at ?? null,
    todos: isLive(state) ? observation.activity?.todos : undefined,
    paused: isLive(state) && Boolean(record.isPaused),
  };
}

export function viewOf(session: Session, findings: Findings): SessionView {
  const { record, agent, terminal, phase, unreachable } = session;
  const { detail, unavailable, limit }: Observation = isLive(session.state) ? session.observation : {};
  const continuation = limit?.continuesByItself ? 'by-itself' : record.continueAt ? 'scheduled' : 'offered';
  return {
    ...summaryOf(session, findings),
    agentName: agent.name,
    hasTurns: agent.hasConversations,
    said: record.said,
    terminalId: terminal?.id,
    detail,
    unavailable: isLive(session.state) ? shortfallOf(agent, record, unavailable) : undefined,
    problem: phase.name === 'failed' ? phase.problem : undefined,
    unreachable: unreachable && `${unreachable} This session carries on when it does, or resumes if you end it.`,
    resumable: record.hasMessages,
    commandLine: agent.isCommandLine ? record.args.join(' ') : undefined,
    limit: limit && { resetsAt: limit.resetsAt, continuation },
  };
}
