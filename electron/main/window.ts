import type { AppState } from '@shared/app-state';
import { CHANNELS } from '@shared/bridge';
import type { EventName, EventPayload } from '@shared/events';
import type { Settings } from '@shared/settings';
import { commandFor } from '@shared/shortcuts';
import { TERMINAL_COLORS } from '@shared/terminal-colors';
import {
  type BrowserWindow,
  dialog,
  type Event,
  type Input,
  type IpcMainEvent,
  nativeTheme,
  type OpenDialogOptions,
  type SaveDialogOptions,
} from 'electron';
import type { Core } from '../core/core';
import type { StoredFile } from '../system/files/stored-file';
import { createHiddenWindow } from './browser-window';
import { stopPagesThatLoadFrames } from './inner-frames';
import { Outbox } from './outbox';
import { rememberBounds, type WindowBounds } from './window-bounds';
import type { WindowView } from './window-view';

function appearanceNow(): 'dark' | 'light' {
  return nativeTheme.shouldUseDarkColors ? 'dark' : 'light';
}

/** The app's one window. It can be closed and opened again while the app lives on. */
export class AppWindow {
  readonly outbox = new Outbox((name, payload) => {
    const contents = this.window?.webContents;
    if (contents && !contents.isDestroyed() && !contents.isCrashed()) contents.send(CHANNELS.event, name, payload);
  });
  private window: BrowserWindow | undefined;

  constructor(
    core: Pick<Core, 'requests' | 'events'>,
    readonly view: WindowView,
    private readonly bounds: StoredFile<WindowBounds>,
    private state: Pick<AppState, 'settings' | 'terminalTheme'>,
  ) {
    const followSettings = (): void => {
      const { menuBar, appearance } = this.settings;
      this.window?.setMenuBarVisibility(menuBar);
      if (nativeTheme.themeSource !== appearance) nativeTheme.themeSource = appearance;
    };
    const tellColors = (): void => void core.requests['app.setColors'](this.state.terminalTheme[appearanceNow()]);
    followSettings();
    tellColors();
    nativeTheme.on('updated', tellColors).on('updated', () => this.paintBackground());
    core.events.on('state', ({ settings, terminalTheme }) => {
      const before = this.state;
      this.state = { settings, terminalTheme };
      if (settings.menuBar !== before.settings.menuBar || settings.appearance !== before.settings.appearance)
        followSettings();
      if (terminalTheme !== before.terminalTheme) tellColors();
    });
  }

  get settings(): Settings {
    return this.state.settings;
  }

  /** Brings the window up at an inbox item. */
  reveal({ key, sessionId, runId }: EventPayload<'reveal'>): void {
    this.show();
    this.send('reveal', { key, sessionId, runId });
  }

  show(): void {
    const window = this.ensureOpen();
    if (window.isMinimized()) window.restore();
    window.show();
  }

  ensureOpen(): BrowserWindow {
    return this.window ?? this.adopt(createHiddenWindow(this.bounds.value));
  }

  setTitle(title: string): void {
    if (this.window && this.window.getTitle() !== title) this.window.setTitle(title);
  }

  send<Name extends EventName>(name: Name, payload: EventPayload<Name>): void {
    this.outbox.send(name, payload);
  }

  /** For a key that the window's own document does not hear. Gives whether it was a command's. */
  takeShortcut(event: Event, { type, key, code, control, shift, alt, meta }: Input): boolean {
    const press = { key, code, ctrlKey: control, shiftKey: shift, altKey: alt, metaKey: meta };
    const id = type === 'keyDown' && commandFor(press, process.platform === 'darwin', this.settings.keys);
    if (!id) return false;
    event.preventDefault();
    this.send('command', { id });
    return true;
  }

  /** Whether a message is from the window's own document, and not from a page's frame. */
  isSender({ senderFrame }: Pick<IpcMainEvent, 'senderFrame'>): boolean {
    return senderFrame !== null && senderFrame === this.window?.webContents.mainFrame;
  }

  /** Undefined if the user picks nothing. */
  async askToOpen(options: OpenDialogOptions): Promise<string | undefined> {
    const { canceled, filePaths } = await dialog.showOpenDialog(this.ensureOpen(), options);
    return canceled ? undefined : filePaths[0];
  }

  async askToSave(options: SaveDialogOptions): Promise<string | undefined> {
    const { canceled, filePath } = await dialog.showSaveDialog(this.ensureOpen(), options);
    return canceled ? undefined : filePath;
  }

  /** Takes a window from `createHiddenWindow` as the app's, and shows it. */
  adopt(window: BrowserWindow): BrowserWindow {
    this.window = window;
    this.paintBackground();
    window.setMenuBarVisibility(this.settings.menuBar);
    rememberBounds(window, this.bounds);
    window.webContents.on('did-navigate', () => this.outbox.hold());
    const setInFront = (isFocused: boolean): void => this.view.note({ isFocused });
    window.on('focus', () => setInFront(true)).on('blur', () => setInFront(false));
    window.on('closed', () => {
      this.window = undefined;
      this.outbox.hold();
      setInFront(false);
    });
    // The window's own listeners miss the keys that are pressed in a page's frame, or while it loads.
    window.webContents.on('before-input-event', (event, input) => {
      const { focusedFrame, mainFrame } = window.webContents;
      if (focusedFrame !== mainFrame || this.outbox.isHolding) this.takeShortcut(event, input);
    });
    stopPagesThatLoadFrames(window.webContents, (url) => this.send('pageStopped', { url }));
    window.webContents.on('render-process-gone', () => this.outbox.hold());
    window.show();
    return window;
  }

  /** It shows before the first paint, and at the edges during a resize. */
  private paintBackground(): void {
    this.window?.setBackgroundColor(TERMINAL_COLORS[appearanceNow()].background);
  }
}
