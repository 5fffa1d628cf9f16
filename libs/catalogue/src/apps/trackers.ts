import type { CatalogueEntry } from '../entry';
import { ownApp, signIn, signInOrKey, TICK } from './steps';

export const TRACKERS: CatalogueEntry[] = [
  {
    id: 'linear',
    name: 'Linear',
    category: 'tracker',
    purpose: 'Issues, projects and cycles.',
    addresses: ['https://mcp.linear.app/mcp'],
    sign_in: ['oauth', 'key'],
    guide: [signInOrKey('Linear', 'an API key'), TICK],
    questions: ['What is left in this cycle?', 'Which urgent issues have no assignee?'],
    risks: ['A change to an issue notifies the people who follow it.'],
  },
  {
    id: 'asana',
    name: 'Asana',
    category: 'tracker',
    purpose: 'Tasks and projects.',
    addresses: ['https://mcp.asana.com/v2/mcp'],
    sign_in: ['own_app'],
    guide: [...ownApp('at Asana'), TICK],
    questions: ['Which of my tasks are overdue?', 'How far along is this project?'],
    risks: ['Guests of a project see what an agent writes there.'],
  },
  {
    id: 'monday',
    name: 'monday.com',
    category: 'tracker',
    purpose: 'Boards and their items.',
    addresses: ['https://mcp.monday.com/mcp'],
    sign_in: ['oauth', 'key'],
    guide: [signInOrKey('monday.com', 'an API token'), TICK],
    questions: ['Which items are stuck?', 'Sum up this board for a weekly report.'],
    risks: ['A changed item can set off the board’s automations.'],
  },
  {
    id: 'clickup',
    name: 'ClickUp',
    category: 'tracker',
    purpose: 'Tasks, lists and documents.',
    addresses: ['https://mcp.clickup.com/mcp'],
    sign_in: ['oauth', 'own_app'],
    guide: [
      signIn('ClickUp'),
      'If ClickUp refuses to register Toolgate, use an OAuth app of your own.',
      TICK,
    ],
    questions: ['What is due this week?', 'Which tasks have no assignee?'],
    risks: ['A changed task can set off automations.'],
  },
];
