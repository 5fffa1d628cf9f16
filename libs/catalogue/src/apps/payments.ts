import type { CatalogueEntry } from '../entry';
import { CONSENT, signIn, signInOrKey, TICK } from './steps';

const STRIPE: CatalogueEntry = {
  id: 'stripe',
  name: 'Stripe',
  category: 'payments',
  purpose: 'Customers, payments, invoices and subscriptions.',
  addresses: ['https://mcp.stripe.com'],
  sign_in: ['oauth', 'key'],
  guide: [
    signInOrKey('Stripe', 'an Agent API key'),
    'Start with a sandbox: the sign-in decides whether calls move real money.',
    CONSENT,
    TICK,
  ],
  questions: [
    'Which invoices are overdue, and by how much?',
    'What is our balance?',
    'Which subscriptions were cancelled this month?',
  ],
  risks: [
    'A refund cannot be taken back.',
    'stripe_api_write stands for every change that Stripe’s API can make, so each use waits for a person.',
  ],
  records: [
    { name: 'Customer', about: 'Its id starts with cus_.', fields: ['id', 'name', 'email'] },
    {
      name: 'Payment intent',
      about:
        'Its id starts with pi_. Amounts are whole numbers in the minor unit: 5000 is USD 50.00, but JPY 5,000.',
      fields: ['id', 'amount', 'currency'],
    },
    {
      name: 'Invoice',
      about: 'Its id starts with in_. A draft is not billed until it is finalised.',
      fields: ['id', 'customer', 'currency'],
    },
    {
      name: 'Refund',
      about: 'Without an amount, it returns all that is left of the payment.',
      fields: ['payment_intent', 'amount', 'reason'],
    },
  ],
  tasks: [
    {
      title: 'Find overdue invoices',
      steps: [
        { tools: ['list_invoices', 'stripe_api_read'], why: 'List the open invoices.' },
        { tools: ['fetch_stripe_resources', 'stripe_api_read'], why: 'Read each customer.' },
      ],
    },
    {
      title: 'Refund a payment',
      steps: [
        { tools: ['search_stripe_resources', 'list_payment_intents'], why: 'Find the payment.' },
        { tools: ['fetch_stripe_resources', 'stripe_api_read'], why: 'Check amount and currency.' },
        { tools: ['create_refund', 'stripe_api_write'], why: 'Propose the refund.' },
      ],
    },
    {
      title: 'Make any other change',
      steps: [
        { tools: ['stripe_api_search'], why: 'Find the operation.' },
        { tools: ['stripe_api_details'], why: 'Read its parameters.' },
        { tools: ['stripe_api_write'], why: 'Propose it.' },
      ],
    },
  ],
  tools: [
    { names: ['*'], amount: 'stripe' },
    {
      names: ['stripe_api_read', 'stripe_api_search', 'stripe_api_details', 'retrieve_balance'],
      permission: 'read',
    },
    { names: ['fetch_stripe_resources', 'search_stripe_resources'], permission: 'read' },
    { names: ['create_customer', 'create_product'], permission: 'write', risks: [] },
    {
      names: ['create_price', 'create_coupon', 'create_payment_link', 'create_invoice*'],
      permission: 'write',
      risks: ['money'],
    },
    {
      names: ['finalize_invoice'],
      permission: 'write',
      risks: ['money', 'sends'],
      email_kind: 'billing',
    },
    {
      names: ['update_subscription', 'cancel_subscription', 'update_dispute'],
      permission: 'write',
      risks: ['destructive', 'money'],
    },
    { names: ['create_refund'], permission: 'spending', risks: ['money'] },
    { names: ['stripe_api_write'], permission: 'spending', risks: ['destructive', 'money'] },
  ],
};

const PAYPAL: CatalogueEntry = {
  id: 'paypal',
  name: 'PayPal',
  category: 'payments',
  purpose: 'Payments and invoices.',
  addresses: [
    'https://mcp.paypal.com/http',
    'https://mcp.paypal.com/',
    'https://mcp.sandbox.paypal.com/',
  ],
  sign_in: ['oauth', 'key'],
  guide: [
    signInOrKey('PayPal', 'an access token'),
    'If the address answers 404, use https://mcp.paypal.com/mcp. For a sandbox, use the host mcp.sandbox.paypal.com.',
    CONSENT,
    TICK,
  ],
  questions: ['Which invoices are unpaid?', 'What came in last week?'],
  risks: ['Its changes move real money, and Toolgate cannot work out their amounts.'],
};

const SQUARE: CatalogueEntry = {
  id: 'square',
  name: 'Square',
  category: 'payments',
  purpose: 'Payments, orders and customers.',
  addresses: ['https://mcp.squareup.com/sse', 'https://mcp.squareup.com/mcp'],
  sign_in: ['oauth'],
  guide: [signIn('Square'), CONSENT, TICK],
  questions: ['What did we sell yesterday?', 'Which payments were refunded this month?'],
  risks: ['Its changes move real money, and Toolgate cannot work out their amounts.'],
};

export const PAYMENTS = [STRIPE, PAYPAL, SQUARE];
