import type { WriteUp } from '@toolgate/contracts/guide-generator';
import { clip } from '../text/quoting';

/** Common web servers refuse a request line of more than 8 KiB. */
const MAX_LINK_LENGTH = 8000;
const CUT_STEP = 100;

function filledIn(address: string, title: string, body: string): string {
  const url = new URL(address);
  url.searchParams.set(url.protocol === 'mailto:' ? 'subject' : 'title', title);
  url.searchParams.set('body', body);
  // A mail program would show each "+" as it is.
  url.search = url.search.replaceAll('+', '%20');
  return url.href;
}

/** A link that a person may open. Toolgate never does. */
export function reportLink(address: string, { title, text }: WriteUp): string {
  let link = filledIn(address, title, text);
  for (let length = text.length; link.length > MAX_LINK_LENGTH && length > 0; length -= CUT_STEP) {
    link = filledIn(address, title, clip(text, length));
  }
  return link;
}
