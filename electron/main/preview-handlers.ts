import { previewViewRequests } from '@shared/desktop-requests';
import type { Fleet } from '../remote/fleet';
import type { Handlers } from '../system/link/calls';
import type { AppWindow } from './window';

type PreviewHandlers = Handlers<typeof previewViewRequests>;

/** The code behind these is loaded at the first request, so that an app which opens no preview pays nothing. */
export function lazyPreviewHandlers(core: Fleet, window: AppWindow): PreviewHandlers {
  let loading: Promise<PreviewHandlers> | undefined;
  const handlerFor =
    (name: keyof PreviewHandlers) =>
    async (input: unknown): Promise<unknown> => {
      loading ??= import('./preview/preview-views').then(({ previewViewHandlers }) =>
        previewViewHandlers(core, window),
      );
      return Reflect.apply((await loading)[name], undefined, [input]);
    };
  const names = Object.keys(previewViewRequests) as (keyof PreviewHandlers)[];
  return Object.fromEntries(names.map((name) => [name, handlerFor(name)])) as unknown as PreviewHandlers;
}
