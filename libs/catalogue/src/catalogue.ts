import { App, type Category } from '@toolgate/contracts/policy';
import { ENTRIES } from './apps';

export const APPS: readonly App[] = ENTRIES.map(({ form, provider, ...app }) =>
  App.parse({ run_by: app.name, ...app }),
);

const BY_ID = new Map(APPS.map((app) => [app.id, app]));

const USELESS_WITHOUT_PERSONAL_DATA: Category[] = ['mail', 'crm', 'calendar', 'payments'];

export function appNamed(id: string | undefined): App | undefined {
  return id === undefined ? undefined : BY_ID.get(id);
}

export function appOfKind(kind: string): App | undefined {
  return APPS.find((app) => app.kind === kind);
}

/** Ends in a slash, so that a prefix of it is a whole number of path segments. */
function placeOf(address: string): string {
  const { protocol, hostname, port, pathname } = new URL(address);
  const path = `${pathname.toLowerCase()}/`.replace(/\/+/g, '/');
  return `${protocol}//${hostname.replace(/\.$/, '')}:${port}${path}`;
}

/** The app whose server is at this address, or above it. The query plays no part. */
export function appAt(url: string): App | undefined {
  const place = placeOf(url);
  return APPS.find(({ addresses }) => addresses.some((each) => place.startsWith(placeOf(each))));
}

/** Whether its set-up asks for an owner's consent to send it e-mail addresses and phone numbers. */
export function needsPersonalData({ category }: App): boolean {
  return USELESS_WITHOUT_PERSONAL_DATA.includes(category);
}
