/** What a scenario does in a page as a person would. */

import type { Frame, Locator } from 'playwright-core';
import type { Filling } from '../../crates/check/js/run.js';

/** Acts on the first visible match. `obstacle` is why a visible one did not let it. */
async function onElement(
  frame: Frame,
  selector: string,
  obstacle: string,
  act: (element: Locator) => Promise<unknown>,
) {
  const matches = frame.locator(`css=${selector}`);
  const visible = matches.filter({ visible: true });
  try {
    await act(visible.first());
  } catch (error) {
    if ((error as Error).name !== 'TimeoutError') throw error;
    if (await visible.count()) throw new Error(obstacle);
    throw new Error(`No ${(await matches.count()) ? 'visible ' : ''}element matches the selector.`);
  }
}

export function click(frame: Frame, selector: string, timeout: number): Promise<void> {
  const obstacle = 'The element is covered, disabled or moving, and takes no click.';
  return onElement(frame, selector, obstacle, (element) => element.click({ timeout, noWaitAfter: true }));
}

export function fill(frame: Frame, selector: string, value: Filling, timeout: number): Promise<void> {
  return onElement(frame, selector, 'The field is disabled or read-only, or has no such option.', async (field) => {
    if (typeof value === 'boolean') return field.setChecked(value, { timeout });
    const isChoice = await field.evaluate(({ localName }) => localName === 'select', undefined, { timeout });
    return isChoice ? field.selectOption(value, { timeout }) : field.fill(value, { timeout });
  });
}

export function readText(frame: Frame, timeout: number): Promise<string> {
  return frame.locator('html').innerText({ timeout });
}
