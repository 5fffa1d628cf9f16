export const NETSUITE_DOMAIN = 'suitetalk.api.netsuite.com';

/** A sandbox is `123_SB1` as a realm and `123-sb1` in a host name. People give either. */
export function netSuiteAccount(accountId = ''): { url: string; realm: string } {
  const id = accountId.trim();
  if (!/^[A-Za-z0-9][\w-]{0,62}$/.test(id)) {
    throw new Error(
      'Set "netsuite_account_id" in the vault to an id such as 1234567 or 1234567_SB1.',
    );
  }
  return {
    url: `https://${id.toLowerCase().replaceAll('_', '-')}.${NETSUITE_DOMAIN}`,
    realm: id.toUpperCase().replaceAll('-', '_'),
  };
}
