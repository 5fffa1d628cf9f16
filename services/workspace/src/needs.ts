import { emailPerson, findMailServer, listChannels } from '@toolgate/contracts/approval';
import { getBillingSettings } from '@toolgate/contracts/billing';
import { applyPart, checkAutomation, exportPart } from '@toolgate/contracts/config';
import { endOwnAccounts } from '@toolgate/contracts/connector';
import type { Needs } from '@toolgate/service';

export const NEEDS: Needs = {
  asks: [
    checkAutomation,
    emailPerson,
    endOwnAccounts,
    findMailServer,
    getBillingSettings,
    listChannels,
    ...Object.values(exportPart),
    ...Object.values(applyPart),
  ],
  feeds: ['approval'],
};
