import type { RecordTable } from '@toolgate/bus';
import { BILLING_SETTINGS, BillingSettings, MONID } from '@toolgate/contracts/billing';

const DEFAULTS = BillingSettings.parse({});

export function settingsOf(records: RecordTable, workspace: string): BillingSettings {
  return records.get(BILLING_SETTINGS, workspace, MONID) ?? DEFAULTS;
}
