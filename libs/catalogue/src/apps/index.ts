import type { CatalogueEntry } from '../entry';
import { BUILT_IN } from './built-in';
import { CODE_AND_ISSUES } from './code-and-issues';
import { CUSTOMERS } from './customers';
import { ENGINEERING } from './engineering';
import { GOOGLE } from './google';
import { META_ADS } from './meta-ads';
import { OFFICE } from './office';
import { PAYMENTS } from './payments';
import { PIPEBOARD } from './pipeboard';
import { TRACKERS } from './trackers';

export const ENTRIES: CatalogueEntry[] = [
  CODE_AND_ISSUES,
  [META_ADS, PIPEBOARD],
  BUILT_IN,
  CUSTOMERS,
  ENGINEERING,
  GOOGLE,
  OFFICE,
  PAYMENTS,
  TRACKERS,
].flat();

export function entryOfKind(kind: string | undefined): CatalogueEntry | undefined {
  return kind === undefined ? undefined : ENTRIES.find((entry) => entry.kind === kind);
}
