import { join } from 'node:path';
import axe from 'axe-core';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { openBrowser } from '../support/browser.ts';
import { temporaryFolder } from '../support/processes.ts';
import {
  ADMIN_PASSWORD,
  type Environment,
  type ServerProcess,
  startServerProcess,
} from '../support/server.ts';

export const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true };

export interface Dashboard {
  server: ServerProcess;
  /** A new browser profile at `path`, logged in as `user` (nobody for null). */
  open(path: string, user?: string | null, options?: BrowserContextOptions): Promise<Page>;
  /** Lets this test log console errors that match, as the browser does for every refused request. */
  allowError(pattern: RegExp): void;
}

/** With SCREENSHOTS set to a folder, keeps a picture of each page as its test leaves it. */
async function saveScreenshots(browser: Browser, testName: string): Promise<void> {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  const name = testName.replace(/\W+/g, '-').slice(0, 40);
  for (const [index, page] of browser
    .contexts()
    .flatMap((context) => context.pages())
    .entries()) {
    await page.screenshot({ path: join(folder, `${name}-${index}.png`), fullPage: true });
  }
}

/**
 * A real server and browser for the enclosing suite. Each test fails if a page logged an error or
 * asked anything of another origin.
 */
export function setUpDashboard(environment: Environment = {}): Dashboard {
  const dashboard = {} as Dashboard;
  const problems: string[] = [];
  const allowed: RegExp[] = [];
  let browser: Browser;

  beforeAll(async () => {
    [dashboard.server, browser] = await Promise.all([startServerProcess(environment), openBrowser()]);
  });
  afterAll(() => browser?.close());
  afterEach(async ({ task }) => {
    await saveScreenshots(browser, task.name);
    await Promise.all(browser.contexts().map((context) => context.close()));
    const patterns = allowed.splice(0);
    expect(problems.splice(0).filter((text) => !patterns.some((pattern) => pattern.test(text)))).toEqual([]);
  });

  dashboard.allowError = (pattern) => void allowed.push(pattern);
  dashboard.open = async (path, user = 'admin', options = {}) => {
    const baseURL = dashboard.server.url;
    const context = await browser.newContext({
      baseURL,
      locale: 'en-GB',
      reducedMotion: 'reduce',
      ...options,
    });
    context.setDefaultTimeout(30_000);
    context.on(
      'console',
      (message) => message.type() === 'error' && problems.push(`${message.text()} ${message.location().url}`),
    );
    context.on('weberror', (error) => problems.push(String(error.error().stack)));
    context.on(
      'request',
      (request) => request.url().includes(baseURL) || problems.push(`Asked ${request.url()}`),
    );
    if (user) {
      const password = user === 'admin' ? ADMIN_PASSWORD : `${user}-password`;
      const login = await context.request.post('/api/fleet/login', { data: { name: user, password } });
      expect(login.status(), await login.text()).toBe(200);
    }
    const page = await context.newPage();
    await page.goto(path);
    return page;
  };
  return dashboard;
}

/** Waits until `text` is visible inside `scope`. */
export function sees(scope: Page | Locator, text: string | RegExp): Promise<void> {
  return scope.getByText(text).filter({ visible: true }).first().waitFor();
}

export function button(scope: Page | Locator, name: string): Locator {
  return scope.getByRole('button', { name, exact: true });
}

export function link(scope: Page | Locator, name: string): Locator {
  return scope.getByRole('link', { name, exact: true });
}

export function panel(page: Page, name: string): Locator {
  return page.getByRole('region', { name, exact: true });
}

export function row(scope: Page | Locator, text: string | RegExp): Locator {
  return scope.getByRole('row').filter({ hasText: text });
}

/** Fills in text boxes and selects, each found by the start of its label. */
export async function fillIn(scope: Page | Locator, values: Record<string, string>): Promise<void> {
  for (const [label, value] of Object.entries(values)) {
    const field = scope.getByLabel(new RegExp(`^${label}`)).first();
    if (await field.evaluate((element) => element.tagName === 'SELECT')) await field.selectOption(value);
    else await field.fill(value);
  }
}

/** Opens a dialog with `opener`, fills it in and submits it. */
export async function submitDialog(opener: Locator, values: Record<string, string> = {}): Promise<Locator> {
  await opener.click();
  const dialog = opener.page().getByRole('dialog');
  await fillIn(dialog, values);
  await dialog.locator('[type=submit]').click();
  return dialog;
}

/** The path of the file that `act` makes the browser save. */
export async function downloadOf(page: Page, act: () => Promise<unknown>): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent('download'), act()]);
  const path = join(temporaryFolder(), download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** Waits until the page has loaded its parts and finished fading anything in. */
export async function settled(page: Page): Promise<void> {
  await page.getByRole('heading', { level: 1 }).waitFor();
  await page.waitForFunction(
    () => !document.querySelector('[aria-label=Loading]') && document.getAnimations().length === 0,
  );
}

/** No serious accessibility finding, and nothing wider than the window. */
export async function expectAccessible(page: Page): Promise<void> {
  await settled(page);
  if (await page.evaluate('typeof axe === "undefined"')) await page.evaluate(axe.source);
  const { violations }: axe.AxeResults = await page.evaluate('axe.run({ resultTypes: ["violations"] })');
  const serious = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`),
    );
  expect(serious, page.url()).toEqual([]);
  expect(
    await page.evaluate('document.documentElement.scrollWidth - innerWidth'),
    page.url(),
  ).toBeLessThanOrEqual(0);
}
