import { hasWords } from '@shared/answering';
import { type OpenAsk, PLAN_ACTIONS } from '@shared/ask';
import { ChevronDown } from 'lucide-react';
import type { ReactElement } from 'react';
import { useIsReachable } from '../base/reachable';
import { answerInTerminal, returnKeyboard } from '../base/view';
import { Menu, MenuItem } from '../ui/Menu';
import { useSteady } from '../ui/use-steady';
import type { PageController } from './page-controller';

/** The agent's permission mode in which it goes on asking. */
const CAUTIOUS_MODE = 'default';

interface Props {
  ask: OpenAsk;
  controller: PageController;
  /** False while another revision than the ask's is on show, or an answer is on its way. */
  isReady: boolean;
}

export function requestChanges(controller: PageController, ask: OpenAsk): void {
  if (hasWords(controller.state.draft)) {
    returnKeyboard();
    void controller.sender.sendForAsk(ask.answerable ? ask : undefined, PLAN_ACTIONS.requestChanges, {});
  } else {
    controller.set({ refusal: 'What should change? Comment on the plan, or write it below.' });
    document.querySelector<HTMLElement>('.pane .reply')?.focus();
  }
}

export function TerminalButton({ ask }: { ask: OpenAsk }): ReactElement {
  return (
    <button type="button" className="button send" onClick={() => answerInTerminal(ask.sessionId)}>
      Answer in the terminal
    </button>
  );
}

export function PlanButtons({ ask, controller, isReady }: Props): ReactElement {
  const { ref, isSteady, ifSteady } = useSteady<HTMLDivElement>(`${ask.id} ${ask.shownAs?.revision}`);
  const isReachable = useIsReachable();
  const { choices } = ask;
  const usual = choices.find(({ id }) => id === CAUTIOUS_MODE) ?? choices[0];
  const approve = (mode = ''): (() => void) =>
    ifSteady(() => {
      returnKeyboard();
      void controller.sender.sendForAsk(ask, PLAN_ACTIONS.approve, { mode });
    });
  const isHeld = !isReady || !isSteady || !isReachable;
  return (
    <div ref={ref} className="row plan-buttons">
      <button
        type="button"
        className="button send"
        disabled={isHeld}
        onClick={ifSteady(() => requestChanges(controller, ask))}
      >
        Request changes
      </button>
      {ask.answerable ? (
        <span className="split-button">
          <button
            type="button"
            className="button primary send"
            title={usual?.label}
            disabled={isHeld}
            onClick={approve(usual?.id)}
          >
            Approve
          </button>
          {choices.length > 1 && (
            <Menu
              align="end"
              trigger={
                <button type="button" className="button primary send" aria-label="Choose a mode" disabled={isHeld}>
                  <ChevronDown size={14} aria-hidden />
                </button>
              }
            >
              {choices.map(({ id, label }) => (
                <MenuItem key={id} onSelect={approve(id)}>
                  {label}
                </MenuItem>
              ))}
            </Menu>
          )}
        </span>
      ) : (
        <TerminalButton ask={ask} />
      )}
    </div>
  );
}
