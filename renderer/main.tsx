import { followTabs } from './app/view';
import './app/no-eval';
import './ui/theme.css';
import { createRoot } from 'react-dom/client';
import { App } from './app/App';
import { followAppState } from './app/app-store';
import { listenForCommands } from './commands/run-command';
import { loadTerminalFonts } from './terminal/fonts';

// A terminal measures its cells once, so its font must be there first.
await Promise.all([followAppState(), loadTerminalFonts()]);
listenForCommands();
followTabs();
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
