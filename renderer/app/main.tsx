import '../base/no-eval';
import '@fontsource-variable/inter/wght.css';
import '../ui/theme.css';
import { createRoot } from 'react-dom/client';
import { followAppState, shownTabs, useApp } from '../base/app-store';
import { act } from '../base/failures';
import { followTabs } from '../base/view';
import { loadTerminalFonts } from '../terminal/fonts';
import { viewOf } from '../terminal/terminal-views';
import { faultBlock, Guard } from '../ui/Guard';
import { App } from './App';
import { listenForCommands } from './commands';
import { guardInput } from './input-guards';

// A terminal measures its cells once, so its font must be there first.
await Promise.all([followAppState(), loadTerminalFonts(), document.fonts.load("13px 'Inter Variable'")]);
try {
  // Now, so that their screens are on the way while the window is first laid out.
  for (const { terminalId } of shownTabs(useApp.getState())) if (terminalId) viewOf(terminalId);
} catch {
  // The tab meets the same fault when it is drawn, and there it costs only its own part of the window.
}
guardInput();
listenForCommands();
followTabs();
createRoot(document.getElementById('root') as HTMLElement).render(
  <Guard name="The window" fallback={faultBlock}>
    <App />
  </Guard>,
);
act('app.listening', undefined);
