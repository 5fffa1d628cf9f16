import { ExactNumber } from '@toolgate/contracts/json';

/** How many decimals a vendor's whole numbers have in a currency, if that is known. */
export type Decimals = (currency: string) => number | undefined;

const codes = (list: string): Set<string> => new Set(list.split(/\s+/));

// Meta's own offsets, which are not those of ISO 4217.
const META_WHOLE = codes('CLP COP CRC HUF IDR ISK JPY KRW PYG TWD VND');
const META_HUNDREDTHS = codes(`AED ARS AUD BDT BGN BHD BOB BRL CAD CHF CNY CZK DKK DZD EGP EUR FBZ
  GBP GTQ HKD HNL HRK ILS INR JOD KES LTL LVL MOP MXN MYR NGN NIO NOK NZD PEN PHP PKR PLN QAR RON
  RSD RUB SAR SEK SGD SKK THB TRY UAH USD UYU VEF VES ZAR`);

export const metaDecimals: Decimals = (currency) => {
  if (META_WHOLE.has(currency)) return 0;
  return META_HUNDREDTHS.has(currency) ? 2 : undefined;
};

// From docs.stripe.com/currencies, whose special cases keep two decimals for ISK and UGX.
const STRIPE_WHOLE = codes('BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF');
const STRIPE_THOUSANDTHS = codes('BHD JOD KWD OMR TND');
const EVERY_CURRENCY = new Set(Intl.supportedValuesOf('currency'));

export const stripeDecimals: Decimals = (currency) => {
  if (STRIPE_WHOLE.has(currency)) return 0;
  if (STRIPE_THOUSANDTHS.has(currency)) return 3;
  return EVERY_CURRENCY.has(currency) ? 2 : undefined;
};

export function toCurrency(value: unknown): string | undefined {
  return typeof value === 'string' && /^[a-z]{3}$/i.test(value) ? value.toUpperCase() : undefined;
}

/** A whole number that is not negative, whether it came as a number or as text. */
export function toWholeNumber(value: unknown): bigint | undefined {
  const written = value instanceof ExactNumber ? value.digits : value;
  if (typeof written !== 'string' && typeof written !== 'number') return undefined;
  return /^\d{1,30}$/.test(String(written)) ? BigInt(written) : undefined;
}

export function toDecimal(minorUnits: bigint, decimals: number): string {
  const digits = String(minorUnits).padStart(decimals + 1, '0');
  return decimals === 0 ? digits : `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`;
}

/** Always with the currency's code, since many currencies share a sign. */
export function formatMoney(decimal: string, currency: string): string {
  const digits = decimal.split('.')[1]?.length ?? 0;
  const text = new Intl.NumberFormat('en-US', {
    style: 'currency',
    currency,
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  })
    .format(decimal as `${number}`)
    .replace(/\s/g, ' ');
  return text.includes(currency) ? text : `${text} ${currency}`;
}
