import type { CatalogueEntry } from '../entry';
import { CONSENT, ownApp, signInOrKey, TICK } from './steps';

const HUBSPOT: CatalogueEntry = {
  id: 'hubspot',
  name: 'HubSpot',
  category: 'crm',
  purpose: 'Contacts, companies and deals.',
  addresses: ['https://mcp.hubspot.com'],
  sign_in: ['own_app'],
  guide: [...ownApp('in your HubSpot account'), CONSENT, TICK],
  questions: [
    'Which deals should close this month?',
    'What do we know of this company?',
    'Which contacts have no owner?',
  ],
  risks: ['One tool both creates and overwrites records, several in a call.'],
  records: [
    { name: 'Contact', about: 'A person. Search by e-mail before you add one.', fields: ['email'] },
    {
      name: 'Company and deal',
      about:
        'Tied to contacts by associations. Each account has properties of its own: look them up first.',
      fields: ['properties', 'associations', 'hubspot_owner_id'],
    },
    {
      name: 'Note',
      about: 'Is associated with the record that it is about.',
      fields: ['hs_note_body', 'hs_timestamp', 'hubspot_owner_id'],
    },
  ],
  tasks: [
    {
      title: 'Set up a new client',
      steps: [
        { tools: ['search_crm_objects'], why: 'See whether the company or contact exists.' },
        { tools: ['search_properties', 'get_properties'], why: 'Find the properties to fill in.' },
        { tools: ['search_owners'], why: 'Find who will look after them.' },
        { tools: ['manage_crm_objects'], why: 'Create the records, and associate them.' },
      ],
    },
    {
      title: 'Review the pipeline',
      steps: [
        { tools: ['search_crm_objects'], why: 'Find the open deals.' },
        { tools: ['get_crm_objects'], why: 'Read those that matter.' },
      ],
    },
  ],
  tools: [
    { names: ['query_crm_data', 'tool_guidance'], permission: 'read' },
    { names: ['manage_crm_objects'], permission: 'write', risks: ['destructive'] },
  ],
};

const SALESFORCE: CatalogueEntry = {
  id: 'salesforce',
  name: 'Salesforce',
  category: 'crm',
  purpose: 'Accounts, contacts and opportunities.',
  addresses: [
    'https://api.salesforce.com/platform/mcp/v1/platform/sobject-reads',
    'https://api.salesforce.com/platform/mcp/v1/',
  ],
  sign_in: ['own_app'],
  guide: [
    'Have a Salesforce admin switch the MCP server on.',
    ...ownApp('as an External Client App'),
    'The usual address only reads. For changes (sobject-all) or a sandbox, copy the address from Setup.',
    CONSENT,
    TICK,
  ],
  questions: ['Which opportunities close this quarter?', 'Who are our contacts at this account?'],
  risks: ['The sobject-all server can change any record that the signed-in user can.'],
};

const INTERCOM: CatalogueEntry = {
  id: 'intercom',
  name: 'Intercom',
  category: 'helpdesk',
  purpose: 'Support conversations and the contacts who wrote them.',
  addresses: ['', 'eu.', 'au.'].map((region) => `https://mcp.${region}intercom.com/mcp`),
  sign_in: ['oauth', 'key'],
  guide: [
    signInOrKey('Intercom', 'an access token'),
    'For a workspace hosted in Europe or Australia, use the host mcp.eu.intercom.com or mcp.au.intercom.com.',
    'To search by e-mail address, have an owner allow personal data.',
    TICK,
  ],
  questions: [
    'Which open conversations have waited longest?',
    'What did customers complain of most this week?',
  ],
  risks: ['Anyone can write to your helpdesk, and an agent will read it.'],
  records: [
    {
      name: 'Conversation',
      about: 'search takes a query that starts with object_type:conversations, and q: for text.',
      fields: ['id', 'state', 'source_type', 'source_subject', 'created_at', 'updated_at'],
    },
    {
      name: 'Contact',
      about: 'search gives ids as contact_<id>. Filters want them without that prefix.',
      fields: ['id', 'email', 'email_domain'],
    },
  ],
  tasks: [
    {
      title: 'Triage the inbox',
      steps: [
        { tools: ['search_conversations', 'search'], why: 'List the open conversations.' },
        { tools: ['get_conversation', 'fetch'], why: 'Read each in full.' },
        { tools: ['get_contact'], why: 'See who wrote.' },
      ],
    },
    {
      title: 'Read a customer’s history',
      steps: [
        { tools: ['search_contacts'], why: 'Find the contact.' },
        { tools: ['search_conversations'], why: 'Filter by contact_ids.' },
      ],
    },
  ],
  tools: [{ names: ['search', 'fetch'], permission: 'read' }],
};

export const CUSTOMERS = [HUBSPOT, SALESFORCE, INTERCOM];
