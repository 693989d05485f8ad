import { parentPort } from 'node:worker_threads';
import type { PageFormat } from '@shared/page';
import { renderPage } from '../../formats/render';

parentPort?.on('message', async ({ bytes, format }: { bytes: Uint8Array; format: PageFormat }) => {
  parentPort?.postMessage(await renderPage(bytes, format));
});
