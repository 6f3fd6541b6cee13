import { type Browser, chromium } from 'playwright-core';
import { findTool, requires } from './tools.ts';

const executablePath =
  process.env.CHROMIUM_PATH ?? ['chromium', 'chromium-browser', 'google-chrome'].map(findTool).find(Boolean);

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
