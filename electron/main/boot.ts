import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { enableCompileCache } from 'node:module';
import { COMMAND_WORDS } from '@shared/command-words';
import { Home } from '../system/home/home';
import { entryScript, isPackaged } from '../system/home/runtime';

/** A package has one executable, and `recto ls` must not open a window on a folder called "ls". */
function isCommand(words: string[]): boolean {
  return isPackaged && COMMAND_WORDS.includes(words[0] ?? '');
}

function runCommand(words: string[]): void {
  const child = spawn(process.execPath, [entryScript('recto'), ...words], {
    stdio: 'inherit',
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  });
  child.on('exit', (code) => process.exit(code ?? 1));
}

// The app is loaded apart from this file, so that its compiled code is kept between starts.
function runApp(): void {
  try {
    const folder = new Home().path('electron', 'compiled');
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    enableCompileCache(folder);
  } catch {
    // The app says what is wrong with the data folder.
  }
  void import('./main');
}

const words = process.argv.slice(process.argv[1] === '--no-sandbox' ? 2 : 1);
if (isCommand(words)) runCommand(words);
else runApp();
