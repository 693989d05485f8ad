import { type Bridge, CHANNELS } from '@shared/bridge';
import { contextBridge, type IpcRendererEvent, ipcRenderer, webUtils } from 'electron';

const bridge: Bridge = {
  platform: process.platform,
  request: (name, input) => ipcRenderer.invoke(CHANNELS.request, name, input),
  on(name, listener) {
    const filter = (_event: IpcRendererEvent, sent: string, payload: Parameters<typeof listener>[0]): void => {
      if (sent === name) listener(payload);
    };
    ipcRenderer.on(CHANNELS.event, filter);
    return () => void ipcRenderer.off(CHANNELS.event, filter);
  },
  pathOf: (file) => webUtils.getPathForFile(file as File),
};
contextBridge.exposeInMainWorld('recto', bridge);

// A port cannot cross the context bridge, so the window posts it to itself. A page's frame is another source.
window.addEventListener('message', ({ source, data, ports }) => {
  if (source === window && data?.channel === CHANNELS.terminal) {
    ipcRenderer.postMessage(CHANNELS.terminal, data.terminalId, [...ports]);
  }
});
