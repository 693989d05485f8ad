// Runs inside every frame, before a page's own scripts.
import { startPage } from './page';
import { awaitPage } from './spare';

if (document.currentScript?.hasAttribute('data-spare')) awaitPage();
else startPage();
