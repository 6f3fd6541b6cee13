import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { beforeAll, expect, test } from 'vitest';
import { needsBrowser, openBrowser } from '../support/browser.ts';
import { type ServerProcess, startServerProcess } from '../support/server.ts';

let server: ServerProcess;
beforeAll(async () => {
  server = await startServerProcess({ TWINSEAL_MAP_TILE_URL: 'https://{s}.tiles.example/{z}/{x}/{y}.png' });
});

test("any of the dashboard's addresses gives its page, and its assets are cached", async () => {
  const page = await fetch(`${server.url}/devices/org.acme:x.y`);
  expect(page.headers.get('cache-control')).toBe('no-cache');
  expect(page.headers.get('content-security-policy')).toContain('https://*.tiles.example;');
  const script = /src="(\/assets\/[^"]+\.js)"/.exec(await page.text())![1];
  const asset = await fetch(server.url + script);
  expect(asset.headers.get('content-type')).toContain('javascript');
  expect(asset.headers.get('cache-control')).toContain('immutable');
});

test('a missing asset or route is a 404 rather than the page', async () => {
  for (const path of ['/assets/gone.js', '/api/fleet/nothing', '/api/docs/nothing']) {
    const { body, headers } = await server.admin.get(path);
    expect(body).toMatchObject({ status: 404 });
    expect(headers.get('cache-control')).toBe('no-store');
  }
});

test.each([
  '/assets/../../../package.json',
  '/assets/..%2f..%2f..%2fpackage.json',
  '/api/docs/..%2f..%2fpackage.json',
])('%s stays inside the served folder', async (path) => {
  const response = await new Promise((resolve) => get(server.url, { path }, resolve));
  expect(response.statusCode).toBeOneOf([400, 403, 404]);
  expect(await text(response)).not.toContain('dependencies');
});

test.runIf(needsBrowser())('the API can be browsed, from this server alone', async ({ onTestFinished }) => {
  const browser = await openBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const faults: string[] = [];
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (request) => request.url().startsWith(server.url) || faults.push(request.url()));
  await page.goto(`${server.url}/api/docs`);
  // The page draws a long list only as far as it is scrolled.
  await page.getByPlaceholder('Filter by tag').fill('Users');
  await page.getByText('Add a user').click();
  await page.getByText('Needs the role admin.').waitFor();
  expect(faults).toEqual([]);
});
