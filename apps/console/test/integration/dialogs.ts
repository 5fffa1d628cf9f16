import type { Page } from 'playwright-core';
import { button } from './browser';

export const dialogOf = (page: Page) => page.getByRole('dialog');

/** Presses a dialog's button, and waits until the dialog has closed. */
export async function submit(page: Page, words: string): Promise<void> {
  await button(dialogOf(page), words).click();
  await dialogOf(page).waitFor({ state: 'detached' });
}
