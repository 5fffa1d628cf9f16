export const BUSINESS_PARTNERS = '/sap/opu/odata/sap/API_BUSINESS_PARTNER';
export const SALES_ORDERS = '/sap/opu/odata/sap/API_SALES_ORDER_SRV';
export const ACCOUNTING_ITEMS = '/sap/opu/odata/sap/API_OPLACCTGDOCITEMCUBE_SRV';

/** A service that each communication scenario is known to open. */
export const SERVICE_OF_SCENARIO = new Map([
  ['SAP_COM_0008', BUSINESS_PARTNERS],
  ['SAP_COM_0109', SALES_ORDERS],
  ['SAP_COM_0303', ACCOUNTING_ITEMS],
]);

const TENANT = /^(?:https:\/\/)?(my\d+)(?:-api)?\.(s4hana\.(?:cloud\.sap|ondemand\.com))(?:\/|$)/;

/** Takes the API host, or any address of the tenant as a browser shows it. Never another host. */
export function tenantUrl(host = ''): string {
  const [, tenant, domain] = TENANT.exec(host.trim().toLowerCase()) ?? [];
  if (tenant === undefined) {
    throw new Error('Set "sap_host" in the vault to a host such as my123456-api.s4hana.cloud.sap.');
  }
  return `https://${tenant}-api.${domain}`;
}
