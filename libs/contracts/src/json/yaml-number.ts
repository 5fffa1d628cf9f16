import { parseExact } from './json';

const YAML_DECIMAL = /^(?:\+|(-))?(?=\.?\d)(\d*)\.?(\d*)(e[+-]?\d+)?$/i;

/** A YAML number with all its digits, as JSON would have it. `.inf` and `.nan` have none. */
export function readYamlNumber(written: string): unknown {
  if (/^0[xo]/.test(written)) return parseExact(String(BigInt(written)));
  const parts = YAML_DECIMAL.exec(written);
  if (!parts) return undefined;
  const [, sign = '', whole = '', decimals, exponent = ''] = parts;
  return parseExact(`${sign}${BigInt(whole)}${decimals ? `.${decimals}` : ''}${exponent}`);
}
