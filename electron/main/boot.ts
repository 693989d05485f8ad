import { mkdirSync } from 'node:fs';
import { enableCompileCache } from 'node:module';
import { Home } from '../system/home';

// The app is loaded apart from this file, so that its compiled code is kept between starts.
try {
  const folder = new Home().path('electron', 'compiled');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  enableCompileCache(folder);
} catch {
  // The app says what is wrong with the data folder.
}
void import('./main');
