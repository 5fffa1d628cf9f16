import { isJsonObject, type JsonObject } from '@toolgate/contracts/json';
import { stripeDecimals, toCurrency } from './currency';
import { decoded, isGiven, objectsIn } from './objects';
import { moneyLine, unknownLine, type AmountRule, type Line, type LookUp } from './statement';

const AMOUNTS = new Map([
  ['amount', 'Amount'],
  ['unit_amount', 'Price of each'],
  ['amount_off', 'Discount'],
]);

/** The records whose currency a call takes on, by the argument that names one. */
const PAYMENTS = [
  { argument: 'payment_intent', operation: 'GetPaymentIntentsIntent', parameter: 'intent' },
  { argument: 'charge', operation: 'GetChargesCharge', parameter: 'charge' },
];
const PAYMENT_ID = /^(pi|ch|py)_\w{1,100}$/;
const ACCOUNT_ID = /^acct_\w{1,100}$/;

async function findPayment(
  { stripe_context: account, livemode }: JsonObject,
  { operation, parameter }: (typeof PAYMENTS)[number],
  id: unknown,
  lookUp: LookUp,
): Promise<JsonObject | undefined> {
  if (typeof id !== 'string' || !PAYMENT_ID.test(id)) return undefined;
  const where = {
    ...(typeof account === 'string' && ACCOUNT_ID.test(account) && { stripe_context: account }),
    ...(typeof livemode === 'boolean' && { livemode }),
  };
  const ways: [string, JsonObject][] = [
    ['stripe_api_read', { stripe_api_operation_id: operation, parameters: { [parameter]: id } }],
    ['fetch_stripe_resources', { id }],
  ];
  for (const [tool, args] of ways) {
    const objects = await lookUp(tool, { ...args, ...where });
    const payment = objects.find((object) => object.id === id && toCurrency(object.currency));
    if (payment) return payment;
  }
  return undefined;
}

function holdsOtherAmounts(fields: JsonObject): boolean {
  return objectsIn(fields).some((object) =>
    Object.keys(object).some(
      (key) => /amount/.test(key) && !(object === fields && AMOUNTS.has(key)),
    ),
  );
}

export const stripeAmount: AmountRule = async ({ tool, args }, lookUp) => {
  const fields = tool === 'stripe_api_write' ? decoded(args.parameters) : args;
  if (!isJsonObject(fields)) return [];

  // A refund is in its payment's currency, whatever the arguments claim.
  const source = PAYMENTS.find(({ argument }) => isGiven(fields[argument]));
  const payment = source && (await findPayment(args, source, fields[source.argument], lookUp));
  const currency = toCurrency(source ? payment?.currency : fields.currency);

  const lines: Line[] = [...AMOUNTS]
    .filter(([key]) => isGiven(fields[key]))
    .map(([key, what]) => moneyLine(what, fields[key], currency, stripeDecimals));
  const isRefund = tool === 'create_refund' || args.stripe_api_operation_id === 'PostRefunds';
  if (isRefund && lines.length === 0 && payment) {
    lines.push(moneyLine('A full refund, of at most', payment.amount, currency, stripeDecimals));
  }
  if (holdsOtherAmounts(fields)) lines.push(unknownLine('Other amounts', 'see the arguments'));
  return lines;
};
