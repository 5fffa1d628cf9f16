import type { PageEntry } from '@toolgate/contracts/guide-generator';
import type { View } from '../view/view';

export interface Page extends Omit<PageEntry, 'kind'> {
  /** Markdown, without the title. */
  write(view: View): string;
}
