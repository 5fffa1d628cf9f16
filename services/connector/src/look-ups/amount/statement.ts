import { UNKNOWN_AMOUNT, type Amount, type AmountLine } from '@toolgate/contracts/calls';
import type { JsonObject } from '@toolgate/contracts/json';
import { formatMoney, toDecimal, toWholeNumber, type Decimals } from './currency';

/** Calls one of the connection's read tools. Without an answer, it gives nothing. */
export type LookUp = (tool: string, args: JsonObject) => Promise<JsonObject[]>;

/** No text of an agent's or a server's goes into a line, apart from checked numbers and codes. */
export type AmountRule = (
  call: { tool: string; args: JsonObject },
  lookUp: LookUp,
) => Promise<Line[]>;

export interface Line extends AmountLine {
  isKnown: boolean;
}

const MAX_LINES = 20;

export function unknownLine(what: string, why: string): Line {
  return { what, text: `unknown (${why})`, isKnown: false };
}

/** States a vendor's whole number of minor units. */
export function moneyLine(
  what: string,
  written: unknown,
  currency: string | undefined,
  decimalsOf: Decimals,
): Line {
  const units = toWholeNumber(written);
  if (units === undefined) return unknownLine(what, 'it is not a whole number');
  if (currency === undefined) {
    return unknownLine(what, `${units} in the smallest unit of a currency that could not be read`);
  }
  const decimals = decimalsOf(currency);
  if (decimals === undefined) {
    return unknownLine(what, `${units} in ${currency}, whose smallest unit is not known`);
  }
  const value = toDecimal(units, decimals);
  return { what, text: formatMoney(value, currency), value, currency, isKnown: true };
}

export function toAmount(all: Line[]): Amount {
  if (all.length === 0) return UNKNOWN_AMOUNT;
  const lines = all.slice(0, MAX_LINES);
  if (all.length > lines.length) lines.push(unknownLine('Further amounts', 'too many to list'));
  return {
    known: lines.every(({ isKnown }) => isKnown),
    text: lines.map(({ what, text }) => `${what}: ${text}.`).join(' '),
    lines: lines.map(({ isKnown, ...line }) => line),
  };
}
