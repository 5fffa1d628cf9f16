import type { AppEntry } from '@toolgate/contracts/policy';
import { AD_QUESTIONS, AD_RECORDS } from './meta-ads';
import { signInOrKey, TICK } from './steps';

export const PIPEBOARD: AppEntry = {
  id: 'pipeboard',
  name: 'Meta Ads through Pipeboard',
  run_by: 'Pipeboard',
  category: 'advertising',
  purpose:
    'Campaigns, budgets and results on Facebook and Instagram, with no Meta app of your own.',
  badge: 'third_party',
  addresses: ['https://meta-ads.mcp.pipeboard.co/', 'https://mcp.pipeboard.co/meta-ads-mcp'],
  sign_in: ['oauth', 'key'],
  requires: ['advertising'],
  guide: [
    'Link your Meta ad accounts at Pipeboard.',
    signInOrKey('Pipeboard', 'a token from https://pipeboard.co/api-tokens'),
    'Run Check my Meta app to see which ad accounts it can read.',
    TICK,
  ],
  questions: AD_QUESTIONS,
  risks: [
    'Pipeboard is not Meta. Your ad data passes through it, and it holds access to your accounts.',
    'A live ad spends real money. Going live, budgets, bids and status changes always wait for a person.',
    'A failure can come back as an ordinary result that holds "error".',
  ],
  records: AD_RECORDS,
  tasks: [
    {
      title: 'Report on results',
      steps: [
        { tools: ['get_ad_accounts'], why: 'Get the account and its currency.' },
        { tools: ['get_campaigns'], why: 'List its campaigns.' },
        { tools: ['get_insights'], why: 'Read metrics for a time range.' },
      ],
    },
    {
      title: 'Launch an ad',
      steps: [
        { tools: ['get_account_info'], why: 'Get the currency.' },
        { tools: ['create_campaign'], why: 'Create the campaign, paused.' },
        { tools: ['create_adset'], why: 'Create the ad set, paused.' },
        { tools: ['create_ad_creative'], why: 'Create what people will see.' },
        { tools: ['create_ad'], why: 'Create the ad, paused.' },
        { tools: ['update_ad'], why: 'Propose the status ACTIVE for the ad.' },
        { tools: ['update_adset'], why: 'The same for its ad set.' },
        { tools: ['update_campaign'], why: 'The same for its campaign.' },
      ],
    },
  ],
  tools: [
    { names: ['*'], withheld: ['access_token', 'pb_token'] },
    { names: ['estimate_audience_size', 'compute_image_crops', 'fetch'], permission: 'read' },
    { names: ['create_ad_creative', 'upload_ad_image'], permission: 'write', risks: [] },
    {
      names: ['create_campaign', 'create_adset', 'create_ad'],
      permission: 'write',
      risks: ['money'],
      pinned: { status: 'PAUSED' },
      amount: 'pipeboard',
    },
    {
      names: ['duplicate_campaign', 'duplicate_adset', 'duplicate_ad'],
      permission: 'write',
      risks: ['money'],
      pinned: { new_status: 'PAUSED' },
      amount: 'pipeboard',
    },
    {
      names: ['update_campaign', 'update_adset', 'update_ad', 'create_budget_schedule'],
      permission: 'spending',
      risks: ['money'],
      amount: 'pipeboard',
    },
    {
      names: ['get_login_link'],
      starts_off: 'It starts a sign-in, which people do in Toolgate and agents never do.',
    },
  ],
};
