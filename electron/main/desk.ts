import { powerMonitor } from 'electron';

/** With no key or move of the pointer for this long, in any program, the user is taken to have left. */
const AWAY_SECONDS = 120;

/** Where the system cannot tell, the user is taken to be away: an alert too many is better than an agent left waiting. */
export function isAtDesk(): boolean {
  return powerMonitor.getSystemIdleState(AWAY_SECONDS) === 'active';
}
