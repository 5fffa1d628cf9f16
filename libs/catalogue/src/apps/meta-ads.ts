import type { AppEntry } from '@toolgate/contracts/policy';
import { TICK } from './steps';

/** Meta's own server and Pipeboard's both have the same kinds of record. */
export const AD_RECORDS: AppEntry['records'] = [
  {
    name: 'Ad account',
    about: 'Sets the currency of every budget and bid beneath it.',
    fields: ['id', 'name', 'currency', 'account_status'],
  },
  {
    name: 'Campaign',
    about:
      'Holds the budget unless its ad sets do. Amounts are whole numbers in Meta’s minor unit: 5000 is USD 50.00, but JPY 5,000.',
    fields: ['objective', 'status', 'daily_budget', 'lifetime_budget', 'spend_cap', 'bid_strategy'],
  },
  {
    name: 'Ad set',
    about: 'Says who sees the ads, and what is bid.',
    fields: ['targeting', 'optimization_goal', 'billing_event', 'daily_budget', 'bid_amount'],
  },
  {
    name: 'Ad',
    about: 'Is delivered only while it, its ad set and its campaign are all ACTIVE.',
    fields: ['creative', 'status', 'effective_status'],
  },
];

export const AD_QUESTIONS = [
  'Which campaigns spent most last week, and what did they bring?',
  'Which ads are not being delivered, and why?',
  'Draft a paused campaign for our next launch.',
];

const CATALOGUE_WRITES = [
  'create*',
  'update_*',
  'delete_*',
  'product_create',
  'product_set_delete',
  'product_feed_delete*',
  'event_source_connect',
  'event_source_disconnect',
].map((ending) => `ads_catalog_${ending}`);

export const META_ADS: AppEntry = {
  id: 'meta_ads',
  name: 'Meta Ads',
  run_by: 'Meta',
  category: 'advertising',
  purpose: 'Campaigns, budgets and results on Facebook and Instagram.',
  addresses: ['https://mcp.facebook.com/ads'],
  sign_in: ['own_app', 'key'],
  scopes: ['ads_mcp_management', 'ads_read', 'ads_management'],
  requires: ['advertising'],
  guide: [
    'Create or open an app at https://developers.facebook.com/apps.',
    'Add the use case “Create & manage ads with ads MCP server”.',
    'Register Toolgate’s callback address in the app’s Facebook Login for Business settings.',
    'Connect with the App ID as the client id, then sign in. Or give a system user’s token as the key: that user needs the Employee role, since Meta refuses an Admin.',
    'Grant ads_mcp_management, and ads_read or ads_management. Other businesses’ accounts need App Review.',
    'Run Check my Meta app to see what Meta lets it read.',
    TICK,
  ],
  questions: AD_QUESTIONS,
  risks: [
    'A live ad spends real money. Going live, budgets, bids and status changes always wait for a person.',
    'Editing a live campaign, ad set or ad can pause it.',
    'Activating a draft campaign publishes everything beneath it.',
    'Each call carries advertiser_request, the user’s own words, which may hold personal data.',
  ],
  records: AD_RECORDS,
  tasks: [
    {
      title: 'Report on results',
      steps: [
        { tools: ['ads_get_ad_accounts'], why: 'Get the account and its currency.' },
        { tools: ['ads_get_ad_entities'], why: 'Read metrics for a level and a date range.' },
      ],
    },
    {
      title: 'Launch an ad',
      steps: [
        { tools: ['ads_get_ad_accounts'], why: 'Get the currency and the least daily budget.' },
        { tools: ['ads_create_campaign'], why: 'Create the campaign, paused.' },
        { tools: ['ads_create_ad_set'], why: 'Give it a budget only if the campaign has none.' },
        { tools: ['ads_create_creative'], why: 'Create what people will see.' },
        { tools: ['ads_create_ad'], why: 'Create the ad, paused.' },
        { tools: ['ads_activate_entity'], why: 'Propose going live, for each of the three.' },
      ],
    },
    {
      title: 'Change a budget',
      steps: [
        { tools: ['ads_get_ad_entities'], why: 'Read the present budget.' },
        {
          tools: ['ads_update_entity'],
          why: 'Propose the new one in fields, then look for status_forced_to_paused.',
        },
      ],
    },
  ],
  tools: [
    {
      names: [
        ...['ads_get_*', 'ads_insights_*', 'ads_account_get_activity_logs', 'ads_library_search'],
        ...['ads_pixel_event_read', 'ads_pixel_parameter_read', 'ads_experiment_list_tests'],
        ...['ads_experiment_check_eligibility', 'ads_experiment_abtest_get_test'],
        ...['ads_experiment_lift_get_test', 'ads_catalog_get_*', 'ads_catalog_search_product'],
        'ads_catalog_event_source_get*',
      ],
      permission: 'read',
    },
    { names: ['ads_create_creative', 'ads_creative_upload_media'], permission: 'write', risks: [] },
    { names: ['ads_create_ad'], permission: 'write', risks: [] },
    { names: ['ads_create_campaign', 'ads_create_ad_set'], permission: 'write', risks: ['money'] },
    {
      names: ['ads_create_campaign', 'ads_create_ad_set', 'ads_create_ad'],
      pinned: { status: 'PAUSED' },
      amount: 'meta',
    },
    {
      names: ['ads_update_entity'],
      permission: 'spending',
      risks: ['money', 'pauses'],
      amount: 'meta',
    },
    {
      names: ['ads_activate_entity', 'ads_boost_ig_post'],
      permission: 'spending',
      risks: ['money', 'publishes'],
      amount: 'meta',
    },
    {
      names: CATALOGUE_WRITES,
      starts_off:
        'It changes Meta’s product catalogue, which your shop or its product feed already keeps. Two writers would overwrite each other.',
    },
  ],
};
