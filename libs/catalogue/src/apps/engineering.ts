import type { CatalogueEntry } from '../entry';
import { signIn, signInOrKey, TICK } from './steps';

export const ENGINEERING: CatalogueEntry[] = [
  {
    id: 'sentry',
    name: 'Sentry',
    category: 'monitoring',
    purpose: 'Errors and the releases that brought them.',
    addresses: ['https://mcp.sentry.dev/mcp'],
    key_prefix: 'Sentry-Bearer ',
    sign_in: ['oauth', 'key'],
    guide: [signInOrKey('Sentry', 'an auth token'), TICK],
    questions: [
      'Which errors are new since the last release?',
      'What causes our most frequent error?',
    ],
    risks: ['An error report can hold your users’ data, and text that an outsider wrote.'],
  },
  {
    id: 'pagerduty',
    name: 'PagerDuty',
    category: 'monitoring',
    purpose: 'Incidents and who is on call.',
    addresses: ['https://mcp.pagerduty.com/mcp'],
    key_prefix: 'Token token=',
    sign_in: ['key'],
    guide: ['Create an API key at PagerDuty, and connect with it as the key.', TICK],
    questions: ['Who is on call now?', 'Which incidents are open?'],
    risks: ['A new incident wakes somebody up.'],
  },
  {
    id: 'supabase',
    name: 'Supabase',
    category: 'database',
    purpose: 'Projects and their Postgres databases.',
    addresses: ['https://mcp.supabase.com/mcp'],
    sign_in: ['oauth', 'key'],
    guide: [
      signInOrKey('Supabase', 'an access token'),
      'Add ?project_ref=<id>&read_only=true to the address to keep it to reading one project.',
      TICK,
    ],
    questions: ['What tables do we have?', 'How many people signed up this week?'],
    risks: ['SQL can change or drop any table, unless the address says read_only=true.'],
  },
  {
    id: 'cloudflare',
    name: 'Cloudflare',
    category: 'infrastructure',
    purpose: 'The settings of your Cloudflare account.',
    addresses: ['https://mcp.cloudflare.com/mcp'],
    sign_in: ['key', 'oauth'],
    guide: [
      'Create an API token at Cloudflare with no more permissions than agents need, and connect with it as the key.',
      TICK,
    ],
    questions: [
      'Which DNS records does this domain have?',
      'How much traffic did we serve yesterday?',
    ],
    risks: ['A wrong DNS or firewall change takes a site offline.'],
  },
  {
    id: 'vercel',
    name: 'Vercel',
    category: 'infrastructure',
    purpose: 'Projects, deployments and their logs.',
    addresses: ['https://mcp.vercel.com'],
    sign_in: ['oauth'],
    guide: [
      'Vercel admits only clients that it has approved. Ask it to approve yours first.',
      signIn('Vercel'),
      TICK,
    ],
    questions: ['Why did the last deployment fail?', 'What was deployed today?'],
    risks: [
      'Without Vercel’s approval, the sign-in is refused.',
      'Logs can hold secrets and your users’ data.',
    ],
  },
];
