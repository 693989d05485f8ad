import type { Session } from './session';

export function isAgent({ agent }: Session): boolean {
  return !agent.isShell && !agent.isCommandLine;
}

/** Only what an agent has started is nested under it. */
export function agentIdOf(starter: Session | undefined): string | undefined {
  return starter && isAgent(starter) ? starter.id : undefined;
}

/**
 * The session that gets a checkout's answers: the one that the user picked, or else the agent last worked with. One that
 * only gives a second opinion, has handed its work on, or was started by another there comes after the others, and one
 * that has exited comes last.
 */
export function leadAmong(sessions: Session[]): Session | undefined {
  const standsAside = ({ record }: Session): number =>
    Number(Boolean(record.opinion ?? record.takenOverBy ?? sessions.find(({ id }) => id === record.parentId)));
  const [lead] = sessions
    .filter((session) => isAgent(session) || session.record.pickedAt)
    .reverse()
    .sort(
      (a, b) =>
        Number(a.state === 'exited') - Number(b.state === 'exited') ||
        (b.record.pickedAt ?? 0) - (a.record.pickedAt ?? 0) ||
        standsAside(a) - standsAside(b) ||
        (b.record.workedWithAt ?? 0) - (a.record.workedWithAt ?? 0),
    );
  return lead;
}

/** Who gets an answer that is sent from a tab. A program in a shell counts as an agent by what it does with `webpane`. */
export function recipientFor(
  session: Session,
  inCheckout: Session[],
  program: { isWaiting: boolean; hasUsedWebpane: boolean },
): Session | undefined {
  if ((isAgent(session) && !session.record.opinion) || program.isWaiting) return session;
  return leadAmong(inCheckout) ?? (program.hasUsedWebpane ? session : undefined);
}
