import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { runCommand, succeed } from '../../support/cluster.ts';

const PATIENCE_MS = 60_000;

/** It would throw, and so fail the test, if a page ever took it for markup. */
export const MARKUP = `<img src=x onerror="throw 'ran'">`;

/** One Chromium for a file. Gives the way to open a page, which must never throw or call another address. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    const executablePath = (await succeed(runCommand(['which', 'chromium']))).trim();
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  return async (url, options = {}) => {
    const page = await browser.newPage({ locale: 'en-GB', reducedMotion: 'reduce', ...options });
    const faults = [];
    page.setDefaultTimeout(PATIENCE_MS);
    page.on('pageerror', (error) => faults.push(error));
    page.on(
      'console',
      (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()),
    );
    page.on(
      'request',
      (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()),
    );
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS });

const tidy = (text) => text.replace(/\s+/g, ' ').trim();

/** Polls the text of everything that `locator` finds, one string for each, with runs of spaces made one. */
export const textsOf = (locator) => eventually(async () => (await locator.allInnerTexts()).map(tidy));

export const textOf = (locator) => eventually(async () => tidy((await locator.allInnerTexts()).join(' ')));

export const card = (page, name) => page.getByRole('region', { name, exact: true });
export const button = (within, name) => within.getByRole('button', { name, exact: true });
export const link = (within, name) => within.getByRole('link', { name, exact: true });
export const stat = (page, label) => page.locator(`.stat:has(> span:text-is("${label}")) strong`);

/** Types into the open dialog, as someone with only a keyboard would. */
export async function answer(page, text) {
  await page.locator('dialog input:focus').fill(text);
  await page.keyboard.press('Enter');
}
