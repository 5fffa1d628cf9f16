import type { AppEntry } from '@toolgate/contracts/policy';
import { CONSENT, ownApp, TICK } from './steps';

const OWN_CLIENT = ownApp('in a Google Cloud project');

const GMAIL: AppEntry = {
  id: 'gmail',
  name: 'Gmail',
  run_by: 'Google',
  category: 'mail',
  purpose: 'Search and read a mailbox, and write drafts.',
  addresses: ['https://gmailmcp.googleapis.com/mcp/v1'],
  sign_in: ['own_app'],
  scopes: ['readonly', 'compose'].map((name) => `https://www.googleapis.com/auth/gmail.${name}`),
  guide: [
    ...OWN_CLIENT,
    'Google may have to admit the project to its preview first.',
    CONSENT,
    TICK,
  ],
  questions: [
    'Which e-mails still wait for my answer?',
    'Sum up this week’s mail from our suppliers.',
    'Draft a reply to the latest message in this thread.',
  ],
  risks: [
    'Anyone can send mail to the mailbox, and an agent will read it.',
    'A shared sign-in opens one person’s whole mailbox to everybody in scope.',
  ],
  records: [
    { name: 'Thread', about: 'A conversation, with its messages.', fields: ['id', 'messages'] },
    { name: 'Label', about: 'On a thread, it covers later messages too.', fields: ['id', 'name'] },
    { name: 'Draft', about: 'Stays unsent.', fields: ['to', 'subject', 'body'] },
  ],
  tasks: [
    {
      title: 'Draft a reply',
      steps: [
        { tools: ['search_threads'], why: 'Find the conversation.' },
        { tools: ['get_thread'], why: 'Read all of it.' },
        { tools: ['create_draft'], why: 'Write the reply, for a person to send.' },
      ],
    },
    {
      title: 'Sort the inbox',
      steps: [
        { tools: ['list_labels'], why: 'Get the labels’ ids.' },
        { tools: ['search_threads'], why: 'Find what belongs under each.' },
        { tools: ['label_thread'], why: 'Apply the label.' },
      ],
    },
  ],
  tools: [
    { names: ['create_draft'], permission: 'write', risks: [] },
    { names: ['send_message'], permission: 'write', risks: ['sends'], email_kind: 'general' },
    { names: ['reply'], permission: 'write', risks: ['sends'], email_kind: 'reply' },
  ],
};

const DRIVE: AppEntry = {
  id: 'google_drive',
  name: 'Google Drive',
  run_by: 'Google',
  category: 'documents',
  purpose: 'Search and read files.',
  addresses: ['https://drivemcp.googleapis.com/mcp/v1'],
  sign_in: ['own_app'],
  scopes: ['readonly', 'file'].map((name) => `https://www.googleapis.com/auth/drive.${name}`),
  guide: [...OWN_CLIENT, TICK],
  questions: ['Find our latest price list.', 'Sum up the documents on this project.'],
  risks: ['Outsiders can share a file with the account, and an agent will read it.'],
};

const CALENDAR: AppEntry = {
  id: 'google_calendar',
  name: 'Google Calendar',
  run_by: 'Google',
  category: 'calendar',
  purpose: 'Events and free times.',
  addresses: ['https://calendarmcp.googleapis.com/mcp/v1'],
  sign_in: ['own_app'],
  guide: [...OWN_CLIENT, CONSENT, TICK],
  questions: ['What is on my calendar tomorrow?', 'When are we all free next week?'],
  risks: ['Creating or changing an event can send e-mail to its guests.'],
};

const ADS: AppEntry = {
  id: 'google_ads',
  name: 'Google Ads',
  run_by: 'You',
  category: 'advertising',
  purpose: 'Reports on campaigns, through Google’s read-only server, which you host.',
  badge: 'not_verified',
  sign_in: ['own_app'],
  requires: ['advertising'],
  guide: [
    'Get a Google Ads developer token, and register an OAuth app in a Google Cloud project.',
    'Google hosts no server. Run googleads/google-ads-mcp with those two.',
    'Connect with your server’s address, or with its command in the configuration file.',
    TICK,
  ],
  questions: ['Which campaigns cost most last month?', 'Which accounts can we reach?'],
  risks: ['You run the server, so Toolgate cannot vouch for it.'],
  tools: [
    { names: ['search', 'get_resource_metadata', 'list_accessible_customers'], permission: 'read' },
  ],
};

export const GOOGLE = [GMAIL, DRIVE, CALENDAR, ADS];
