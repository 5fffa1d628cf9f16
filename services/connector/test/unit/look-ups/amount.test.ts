import { parseExact, type JsonObject } from '@toolgate/contracts/json';
import fc from 'fast-check';
import { stateAmount } from '../../../src/look-ups/amount/work-out';

function state(
  app: string,
  tool: string,
  args: JsonObject,
  answers: Record<string, JsonObject[]> = {},
) {
  return stateAmount({ app, tool, args }, async (name) => answers[name] ?? []);
}

const metaBudget = (currency: string, fields: unknown) =>
  state(
    'meta_ads',
    'ads_update_entity',
    { ad_account_id: '1', fields },
    { ads_get_ad_accounts: [{ ad_account_id: '1', currency }] },
  );

const stripePrice = (currency: string, unit_amount: unknown) =>
  state('stripe', 'create_price', { currency, unit_amount });

test.each([
  ['USD', '$50.00 USD', '$50.00 USD'],
  ['JPY', '¥5,000 JPY', '¥5,000 JPY'],
  ['HUF', 'HUF 5,000', 'HUF 50.00'],
  ['ISK', 'ISK 5,000', 'ISK 50.00'],
  ['COP', 'COP 5,000', 'COP 50.00'],
  ['BHD', 'BHD 50.00', 'BHD 5.000'],
  ['XOF', expect.stringMatching(/^unknown/), expect.stringMatching(/5,000 XOF$/)],
  ['UGX', expect.stringMatching(/^unknown/), 'UGX 50.00'],
  ['ZZZ', expect.stringMatching(/^unknown/), expect.stringMatching(/^unknown/)],
])('5000 in %s is %s at Meta and %s at Stripe', async (currency, atMeta, atStripe) => {
  expect((await metaBudget(currency, { daily_budget: 5000 })).lines[0]?.text).toEqual(atMeta);
  expect((await stripePrice(currency.toLowerCase(), 5000)).lines[0]?.text).toEqual(atStripe);
});

test('no digit is lost or added, however large the amount and however it is written', async () => {
  const offsets = fc.constantFrom(['USD', 2], ['JPY', 0], ['TWD', 0], ['JOD', 2]);
  const property = fc.asyncProperty(
    fc.bigInt({ min: 0n, max: 10n ** 20n }),
    offsets,
    fc.constantFrom((json: string) => json, parseExact),
    fc.boolean(),
    async (units, [currency, decimals], write, isQuoted) => {
      const json = `{"bid_amount":${isQuoted ? `"${units}"` : units}}`;
      const { known, lines } = await metaBudget(currency as string, write(json));
      const [whole, fraction = ''] = lines[0]?.value?.split('.') ?? [];
      expect([known, fraction.length, BigInt(whole + fraction)]).toEqual([true, decimals, units]);
      expect(lines[0]?.text.replace(/[^\d.]/g, '')).toBe(lines[0]?.value);
    },
  );
  await fc.assert(property, { seed: 1 });
});

test('whatever is no whole number is unknown, and none of an agent’s words reach the text', async () => {
  const odd = fc.oneof(
    fc.integer({ max: -1 }),
    fc.nat().map((number) => number + 0.5),
    fc.string().map((text) => `${text}PLANTED`),
    fc.constantFrom('50.00', '5,000', '', true, [5000], { PLANTED: 1 }),
  );
  const property = fc.asyncProperty(odd, async (value) => {
    const amounts = [
      await metaBudget('USD', { daily_budget: value, PLANTED_budget: value, status: value }),
      await stripePrice('usd', value),
      await stripePrice('PLANTED', 5000),
    ];
    expect(amounts.map(({ known }) => known)).toEqual([false, false, false]);
    expect(JSON.stringify(amounts)).not.toContain('PLANTED');
  });
  await fc.assert(property, { seed: 1 });
});

test('a refund is in its payment’s currency, whatever the call claims', async () => {
  const payment = { stripe_api_read: [{ id: 'pi_1', amount: 9900, currency: 'usd' }] };
  const refund = (parameters: JsonObject, answers = {}) =>
    state(
      'stripe',
      'stripe_api_write',
      { stripe_api_operation_id: 'PostRefunds', parameters },
      answers,
    );
  const part = { payment_intent: 'pi_1', amount: 5000, currency: 'jpy' };
  expect((await refund(part, payment)).text).toBe('Amount: $50.00 USD.');
  expect((await refund(part)).known).toBe(false);
  const full = await refund({ payment_intent: 'pi_1', metadata: { amount: 1 } }, payment);
  expect(full.text).toBe('A full refund, of at most: $99.00 USD.');
  const more = await refund({ ...part, transfer_data: { amount: 1 } }, payment);
  expect(more.known).toBe(false);
});

test('without an account in the call, the currency is known only if all accounts share it', async () => {
  const args = { campaign_id: '7', account_id: '1', adset_budgets: [{ daily_budget: 100 }] };
  const update = (...get_ad_accounts: JsonObject[]) =>
    state('pipeboard', 'update_campaign', args, { get_ad_accounts });
  const euros = { account_id: '1', currency: 'EUR' };
  expect((await update(euros, { ...euros, account_id: '2' })).text).toBe(
    'Daily budget: €1.00 EUR.',
  );
  expect((await update(euros, { account_id: '2', currency: 'JPY' })).known).toBe(false);
  expect((await update(euros, { paging: { next: 'more' } })).known).toBe(false);
});

test.each([
  ['duplicate_adset', { adset_id: '7', new_daily_budget: 50 }],
  ['create_budget_schedule', { budget_value: 2, budget_value_type: 'MULTIPLIER' }],
  ['update_ad', { ad_id: '7', status: 'active', bid_amount: 100 }],
])('Pipeboard’s %s with %j is not fully known', async (tool, args) => {
  const answers = { get_ad_accounts: [{ account_id: '1', currency: 'EUR' }] };
  const { known, text } = await state('pipeboard', tool, args, answers);
  expect([known, text]).toEqual([false, expect.stringContaining('unknown')]);
});
