import { currentStatus, isLive, type SessionSummary, type SessionView } from '@shared/session';
import type { Observation } from '../../agents/observation';
import type { Session } from './session';
import { shortfallOf } from './shortfall';

/** What others have found out about a session. */
export type Findings = Pick<SessionSummary, 'ports' | 'activity' | 'branch' | 'changes' | 'conflicts' | 'memoryBytes'>;

const SIGNED_OUT = /\/login|sign(ed)?[ -]in|log(ged)?[ -]?in|authenticat|api key|\b401\b/i;

/** Why it is in its state. The agent's own words do not say which of its accounts is signed out. */
export function detailOf({ state, observation: { detail }, record: { account } }: Session): string | undefined {
  if (!isLive(state)) return undefined;
  const isSignedOut = account && detail && state === 'error' && SIGNED_OUT.test(detail);
  return isSignedOut ? `The account "${account}" may be signed out: sign in under Settings. ${detail}` : detail;
}

function wasRefused({ record: { moved }, state, exit, observation }: Session): boolean {
  const hasFailed = (state === 'error' && !observation.limit) || Boolean(exit?.code);
  return Boolean(moved && !moved.isAccepted && hasFailed);
}

export function summaryOf(session: Session, findings: Findings): SessionSummary {
  const { record, terminal, exit, title, state, phase, observation } = session;
  // On Windows it is 0 until the program has connected to its terminal.
  const pid = (terminal && !terminal.exit && terminal.pid) || null;
  return {
    id: record.id,
    agent: record.agent,
    account: record.account ?? null,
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
  const { unavailable, limit }: Observation = isLive(session.state) ? session.observation : {};
  const continuation = limit?.continuesByItself ? 'by-itself' : record.continueAt ? 'scheduled' : 'offered';
  return {
    ...summaryOf(session, findings),
    agentName: agent.name,
    hasTurns: agent.hasConversations,
    said: record.said,
    terminalId: terminal?.id,
    needsKittyNewLine: agent.needsKittyNewLine,
    wasRefused: wasRefused(session) || undefined,
    detail: detailOf(session),
    unavailable: isLive(session.state) ? shortfallOf(agent, record, unavailable) : undefined,
    problem: phase.name === 'failed' ? phase.problem : undefined,
    unreachable: unreachable && `${unreachable} This session carries on when it does, or resumes if you end it.`,
    resumable: record.hasMessages,
    commandLine: agent.isCommandLine ? record.args.join(' ') : undefined,
    limit: limit && { resetsAt: limit.resetsAt, continuation },
  };
}
