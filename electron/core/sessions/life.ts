import type { Exit, SessionState } from '@shared/session';
import type { Observation } from '../../agents/observation';
import type { TerminalInfo } from '../../pty-host/protocol';
import type { SessionRecord } from './session-record';

/** Where a session is in its life. Wherever `terminal` is optional, it is the last one seen, whose screen still shows. */
export type Phase =
  | { name: 'suspended' }
  | { name: 'launching'; terminal?: TerminalInfo }
  | { name: 'running'; terminal: TerminalInfo }
  /** The program may well be running, but the PTY host does not say. */
  | { name: 'unreachable'; terminal?: TerminalInfo }
  | { name: 'stopping'; terminal?: TerminalInfo; exit?: Exit }
  | { name: 'exited'; terminal?: TerminalInfo; exit: Exit }
  | { name: 'failed'; terminal?: TerminalInfo; problem: string };

export type LifeEvent =
  | { type: 'launch' }
  /** The program has ended before it had started up, and may do better without a flag of ours. */
  | { type: 'ended-at-start'; terminal: TerminalInfo & { exit: Exit } }
  /** The PTY host was asked to start the program, and has not refused. */
  | { type: 'spawned' }
  | { type: 'launch-failed'; problem: string }
  | { type: 'stop' }
  | { type: 'stopped' }
  | { type: 'terminal-seen'; terminal: TerminalInfo }
  /** Only on proof: the PTY host has ended, or has answered that it has no such terminal. */
  | { type: 'terminal-gone' }
  | { type: 'host-silent' };

export function firstPhase({ exit, terminalId }: SessionRecord): Phase {
  if (exit) return { name: 'exited', exit };
  return { name: terminalId ? 'unreachable' : 'suspended' };
}

export function terminalOf(phase: Phase): TerminalInfo | undefined {
  return 'terminal' in phase ? phase.terminal : undefined;
}

export function exitOf(phase: Phase): Exit | undefined {
  return 'exit' in phase ? phase.exit : undefined;
}

/** Launching ends whatever is left of the last launch, so it is allowed only where no program can be running. */
export function canLaunch({ name }: Phase): boolean {
  return name === 'suspended' || name === 'exited' || name === 'failed';
}

/** Every transition. An event that means nothing in a phase leaves it as it is. */
export function nextPhase(phase: Phase, event: LifeEvent): Phase {
  const terminal = terminalOf(phase);
  // Launching and stopping are our own doing, and only we end them. An exit that we caused is not the program's own.
  const isChanging = phase.name === 'launching' || phase.name === 'stopping';
  switch (event.type) {
    case 'launch':
      return canLaunch(phase) ? { name: 'launching', terminal } : phase;
    case 'ended-at-start':
      return isChanging ? phase : { name: 'launching', terminal: event.terminal };
    case 'spawned':
      return phase.name === 'launching' ? { name: 'unreachable' } : phase;
    case 'launch-failed':
      return phase.name === 'launching' || canLaunch(phase)
        ? { name: 'failed', terminal, problem: event.problem }
        : phase;
    case 'stop':
      return isChanging || phase.name === 'unreachable' ? phase : { name: 'stopping', terminal, exit: exitOf(phase) };
    case 'stopped':
      if (phase.name !== 'stopping') return phase;
      return phase.exit ? { name: 'exited', exit: phase.exit } : { name: 'suspended' };
    case 'terminal-seen':
      return isChanging ? phase : withTerminal(phase, event.terminal);
    case 'terminal-gone':
      return isChanging ? phase : withoutTerminal(phase);
    case 'host-silent':
      return phase.name === 'running' ? { name: 'unreachable', terminal } : phase;
  }
}

function withTerminal(phase: Phase, terminal: TerminalInfo): Phase {
  if (!terminal.exit) return { name: 'running', terminal };
  return phase.name === 'failed' ? { ...phase, terminal } : { name: 'exited', terminal, exit: terminal.exit };
}

function withoutTerminal(phase: Phase): Phase {
  if (phase.name === 'failed') return { name: 'failed', problem: phase.problem };
  // A shutdown signals programs while we are still there to see them end. Their tabs must resume all the same.
  const endedByItself = phase.name === 'exited' && phase.exit.code <= 128;
  return endedByItself ? { name: 'exited', exit: phase.exit } : { name: 'suspended' };
}

/** The public state. An unreachable session keeps the last one known, since slow is not dead. */
export function stateOf(phase: Phase, observed: Observation['state']): SessionState {
  if (phase.name === 'launching') return 'starting';
  if (phase.name === 'failed' || exitOf(phase)) return 'exited';
  return phase.name === 'unreachable' || terminalOf(phase) ? (observed ?? 'starting') : 'suspended';
}
