import './timeline.css';
import type { Tab } from '@shared/app-state';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { CheckoutFrame } from '../base/CheckoutFrame';
import { Empty } from '../ui/Empty';
import { TurnList } from './TurnList';

/** A tab with no conversation of its own, such as a shell's, shows that of its checkout's lead. */
export function Timeline({ tab }: { tab: Tab }): ReactElement {
  const session = useApp(({ tabs }) =>
    tab.hasTurns ? tab : tabs.find(({ id, hasTurns }) => hasTurns && id === tab.recipientId),
  );
  if (session) return <TurnList key={`${session.id} ${session.conversations[0]?.id}`} tab={tab} session={session} />;
  return (
    <CheckoutFrame view="timeline">
      <Empty title="No conversation to show">
        {tab.agentName} keeps no transcript that Recto can read. Claude Code, Codex, OpenCode, Pi and Copilot CLI do.
      </Empty>
    </CheckoutFrame>
  );
}
