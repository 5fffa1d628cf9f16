import { keyProvider, type CatalogueEntry } from '../entry';
import { TICK } from './steps';

const WITH_SECRETS = 'With provider secrets';
const NETSUITE_INTEGRATION =
  'Setup > Integration > Manage Integrations > New, with Token-Based Authentication ticked';
const NETSUITE_TOKEN = 'Setup > Users/Roles > Access Tokens > New';
const SAP_ARRANGEMENT = 'Communication Management > Communication Arrangements';
const SAP_USER = 'Communication Management > Maintain Communication Users';

export const BUILT_IN: CatalogueEntry[] = [
  {
    id: 'knowledge_base',
    name: 'Knowledge Base',
    run_by: 'Toolgate',
    category: 'documents',
    purpose: 'Your own documents, for agents to search and read.',
    kind: 'knowledge_base',
    sign_in: ['none'],
    form: { label: 'No credentials' },
    guide: ['Connect it. It needs no credentials.', 'Add documents.'],
    questions: ['What is our refund policy?', 'Which documents mention this product?'],
    risks: ['Every agent can read every document in it.'],
  },
  {
    id: 'openapi',
    name: 'Any REST API',
    run_by: 'Whoever runs the API',
    category: 'custom',
    purpose: 'Each operation of an OpenAPI 3.0 or 3.1 document, as a tool.',
    badge: 'not_verified',
    kind: 'openapi',
    sign_in: ['key', 'secrets', 'none'],
    guide: [
      'Give the OpenAPI document, the API’s address, and the header that carries its key.',
      TICK,
    ],
    questions: ['What can you do in this API?', 'List its newest records.'],
    risks: [
      'Toolgate knows the operations only from the document. Check the permission and risks of each.',
    ],
  },
  {
    id: 'netsuite',
    name: 'NetSuite',
    run_by: 'Oracle',
    category: 'erp',
    purpose: 'Read-only SuiteQL queries and record lookups.',
    kind: 'netsuite',
    sign_in: ['secrets'],
    form: { label: WITH_SECRETS },
    // prettier-ignore
    provider: {
      name: 'NetSuite',
      category: 'erp_finance',
      hosts: ['*.suitetalk.api.netsuite.com'],
      fields: [
        { name: 'netsuite_account_id', label: 'Account ID', menuPath: 'Setup > Company > Company Information', isPlain: true },
        { name: 'netsuite_consumer_key', label: 'Consumer key', menuPath: NETSUITE_INTEGRATION },
        { name: 'netsuite_consumer_secret', label: 'Consumer secret', menuPath: NETSUITE_INTEGRATION },
        { name: 'netsuite_token_id', label: 'Token ID', menuPath: NETSUITE_TOKEN },
        { name: 'netsuite_token_secret', label: 'Token secret', menuPath: NETSUITE_TOKEN },
      ],
    },
    guide: [
      'Switch on token-based authentication under Setup > Company > Enable Features > SuiteCloud.',
      'Create an integration under Setup > Integration > Manage Integrations, for the consumer key and secret.',
      'Create a token under Setup > Users/Roles > Access Tokens, for the token id and secret.',
      'Store those four and the account id as provider secrets, then connect.',
      TICK,
    ],
    questions: ['Which invoices are overdue?', 'Who were our ten largest customers last year?'],
    risks: [
      'A query reaches every record that the token’s role can view.',
      'Oracle is phasing out token-based authentication for new integrations from release 2027.1.',
    ],
  },
  {
    id: 'sap',
    name: 'SAP S/4HANA Cloud',
    run_by: 'SAP',
    category: 'erp',
    purpose: 'Read-only OData queries.',
    kind: 'sap',
    sign_in: ['secrets'],
    form: { label: WITH_SECRETS },
    // prettier-ignore
    provider: {
      name: 'SAP S/4HANA Cloud',
      category: 'erp_finance',
      hosts: ['*.s4hana.cloud.sap', '*.s4hana.ondemand.com'],
      fields: [
        { name: 'sap_host', label: 'API host', menuPath: `${SAP_ARRANGEMENT} > API-URL`, isPlain: true },
        { name: 'sap_user', label: 'Communication user', menuPath: SAP_USER, isPlain: true },
        { name: 'sap_password', label: 'Password', menuPath: SAP_USER },
        { name: 'sap_scenario_id', label: 'Scenario ID (optional)', menuPath: `${SAP_ARRANGEMENT} > Scenario ID`, isPlain: true },
      ],
    },
    guide: [
      'Create a user and password in Maintain Communication Users.',
      'Give that user to a system in Communication Systems, for inbound calls.',
      'Join the system to a scenario in Communication Arrangements, whose page shows the API host.',
      'Store the host, user and password as provider secrets, then connect.',
      TICK,
    ],
    questions: [
      'Which sales orders came in this week?',
      'What do we have on this business partner?',
    ],
    risks: [
      'A query reaches all that the user’s communication scenarios open.',
      'Repeated wrong passwords can lock the communication user.',
    ],
  },
  {
    id: 'search',
    name: 'Web search',
    run_by: 'Your search provider',
    category: 'search',
    purpose: 'Search the web with your own provider key.',
    kind: 'search',
    sign_in: ['secrets'],
    form: { label: WITH_SECRETS },
    // prettier-ignore
    provider: keyProvider('Brave Search', 'search', 'brave_api_key', 'api.search.brave.com', 'Dashboard > API Keys'),
    guide: ['Store your search provider’s key as a provider secret, then connect.', TICK],
    questions: ['What is new about this company?', 'Find three sources for this claim.'],
    risks: [
      'Results are written by strangers, and an agent will read them.',
      'The provider sees each query, and may charge for it.',
    ],
  },
  {
    id: 'model',
    name: 'AI model',
    run_by: 'Your model provider',
    category: 'ai_model',
    purpose: 'Ask a language model with your own provider key.',
    kind: 'model',
    sign_in: ['secrets'],
    form: {
      label: WITH_SECRETS,
      fields: [
        { name: 'model', label: 'Model', placeholder: 'Default' },
        {
          name: 'max_tokens',
          label: 'Longest answer, in tokens',
          placeholder: 'Default',
          type: 'count',
        },
      ],
    },
    // prettier-ignore
    provider: keyProvider('Anthropic', 'ai_models', 'anthropic_api_key', 'api.anthropic.com', 'Console > Settings > API keys'),
    guide: ['Store your model provider’s key as a provider secret, then connect.', TICK],
    questions: ['Translate this text into German.', 'Get a second opinion on this draft.'],
    risks: ['The provider sees each prompt, and charges for it.'],
  },
];
