import type { SecretCategory } from '@toolgate/contracts/connector';
import type { Provider } from '../entry';

/** A provider whose only secret is an API key. */
export function keyProvider(
  name: string,
  category: SecretCategory,
  key: string,
  host: string,
  menuPath: string,
): Provider {
  return { name, category, hosts: [host], fields: [{ name: key, label: 'API key', menuPath }] };
}
