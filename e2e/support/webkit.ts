// The system's WebKitGTK, driven by the few WebDriver commands that a test needs. Playwright drives only its own build.
import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { onPath } from './phone';
import { freePort } from './relay';
import type { Sandbox } from './sandbox';

const DRIVER = onPath('WebKitWebDriver');
const ELEMENT = 'element-6066-11e4-a52e-4f735466cecf';

export const hasWebKit = DRIVER !== undefined;

export class WebKit {
  private constructor(private readonly address: string) {}

  /** It ends with the sandbox. */
  static async start({ root, env: { DISPLAY } }: Sandbox): Promise<WebKit> {
    const [port, HOME] = [await freePort(), join(root, 'webkit')];
    mkdirSync(HOME);
    const env = { HOME, DISPLAY, TEST_SANDBOX: root, WEBKIT_DISABLE_COMPOSITING_MODE: '1', NO_AT_BRIDGE: '1' };
    spawn(DRIVER, [`--port=${port}`], { env, stdio: 'ignore' });
    const driver = new WebKit(`http://127.0.0.1:${port}`);
    await expect(() => driver.ask('/status')).toPass({ timeout: 45_000 });
    const { sessionId } = await driver.ask('/session', { capabilities: {} });
    return new WebKit(`${driver.address}/session/${sessionId}`);
  }

  async open(url: string): Promise<void> {
    await this.ask('/url', { url });
  }

  enterFrame(xpath: string): Promise<void> {
    return this.withElement(xpath, (element) => this.ask('/frame', { id: { [ELEMENT]: element } }));
  }

  text(xpath: string): Promise<string> {
    return this.withElement(xpath, (element) => this.ask(`/element/${element}/text`));
  }

  click(xpath: string): Promise<void> {
    return this.withElement(xpath, (element) => this.ask(`/element/${element}/click`, {}));
  }

  type(xpath: string, text: string): Promise<void> {
    return this.withElement(xpath, (element) => this.ask(`/element/${element}/value`, { text }));
  }

  press(label: string): Promise<void> {
    return this.click(`//button[normalize-space()="${label}"][not(@disabled or @aria-disabled="true")]`);
  }

  /** Waits until the element is there, and the driver can use it. */
  private async withElement<T>(value: string, use: (element: string) => Promise<T>): Promise<T> {
    let result: T;
    await expect(async () => {
      result = await use((await this.ask('/element', { using: 'xpath', value }))[ELEMENT]);
    }, value).toPass({ timeout: 45_000, intervals: [100] });
    return result;
  }

  private async ask(path: string, body?: object) {
    const response = await fetch(this.address + path, body && { method: 'POST', body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}. ${value.message}`);
    return value;
  }
}
