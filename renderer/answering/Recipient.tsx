// Which session gets an answer to a checkout's changes or preview.
import { noticeText } from '@shared/answering';
import type { Tab } from '@shared/app-state';
import { isAgentTab, isLive } from '@shared/session';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { isPhone, mayAsk, request } from '../base/bridge';
import { act, showFailure } from '../base/failures';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { joinFacts } from '../ui/format';
import { Picker } from '../ui/Picker';
import { StateMark } from '../ui/StateMark';

/** Gives whether the answer was taken. */
type Send = (to: string) => Promise<boolean>;

/** An agent that has no conversation before its first message has no queue either, so the notice is that message. */
export async function wakeForAnswer(id: string): Promise<void> {
  const lacksConversation = async (): Promise<boolean> =>
    (await request('app.state', undefined)).tabs.some(
      (tab) => tab.id === id && tab.hasTurns && tab.reachable && isLive(tab.state) && !tab.conversationId,
    );
  if (!(await lacksConversation())) return;
  const state = await request('sessions.wait', { id, states: ['idle', 'working', 'needs-you'] });
  if (state === 'idle' && (await lacksConversation())) await request('sessions.send', { id, text: noticeText() });
}

async function sendAndWake(id: string, send: Send): Promise<void> {
  if (await send(id)) await wakeForAnswer(id);
}

/** The session that is chosen becomes the checkout's lead. With `send`, a new agent can be chosen too. */
export function chooseRecipient({ checkout, recipientId }: Tab, send?: Send): void {
  const { tabs, agents = [] } = useApp.getState();
  const sessions = tabs
    .filter((tab) => tab.checkout === checkout && (!isPhone || isAgentTab(tab)))
    .map(({ id, title, agent, agentName, commandLine, state }) => {
      const isAgent = isAgentTab({ agent, commandLine });
      const kind = isAgent ? agentName : 'no agent: "webpane answers" fetches it there';
      const hint = joinFacts(kind, state === 'exited' && state, id === recipientId && 'gets them now');
      return { id, isAgent, label: title, hint, before: <StateMark state={state} /> };
    });
  const fresh = agents
    .filter(({ installed, takesPrompt }) => send && installed && takesPrompt && mayAsk('sessions.create'))
    .map(({ id, name }) => ({ id, label: `Start ${name}` }));
  const pick = (id: string): void => {
    closeDialog();
    const isFresh = fresh.some((each) => each.id === id);
    if (!isFresh) act('sessions.makeLead', { id });
    const chosen = isFresh ? request('sessions.create', { agent: id, dir: checkout }) : Promise.resolve({ id });
    chosen.then((session) => send && sendAndWake(session.id, send)).catch(showFailure);
  };
  const items = [...sessions.filter(({ isAgent }) => isAgent), ...fresh, ...sessions.filter(({ isAgent }) => !isAgent)];
  showDialog(
    <Dialog title="Send to" isBare>
      <Picker label="Choose who gets the answers from this folder" items={items} onPick={pick} />
    </Dialog>,
  );
}

/** With no agent in the checkout, the user is asked first, so that nothing is saved for nobody. */
export function sendFrom(tab: Tab, send: Send): void {
  if (tab.recipientId) sendAndWake(tab.recipientId, send).catch(showFailure);
  else chooseRecipient(tab, send);
}

/** Names the session that will get the answer, unless that is the tab's own. */
export function Recipient({ tab }: { tab: Tab }): ReactElement | null {
  const recipient = useApp(({ tabs }) => tabs.find(({ id }) => id === tab.recipientId));
  if (!recipient || (recipient.id === tab.id && tab.hasTurns)) return null;
  return (
    <button
      type="button"
      className="link clip recipient"
      title="Choose who gets the answers"
      onClick={() => chooseRecipient(tab)}
    >
      Goes to {recipient.agentName}: {recipient.title}
    </button>
  );
}
