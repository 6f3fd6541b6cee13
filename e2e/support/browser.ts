import { type Browser, chromium } from 'playwright-core';
import { findTool, requires } from './tools.ts';

/** The shell comes first, since it draws no window of its own around each page. */
const BROWSERS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
const executablePath = process.env.CHROMIUM_PATH ?? BROWSERS.map(findTool).find(Boolean);

export const needsBrowser = (): boolean =>
  requires(executablePath !== undefined, 'Chromium', 'sudo apt install chromium (or set CHROMIUM_PATH)');

export function openBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
    ],
  });
}
