import type { AppEntry } from '@toolgate/contracts/policy';
import { signIn, TICK } from './steps';

export const JIRA: AppEntry = {
  id: 'jira',
  name: 'Jira and Confluence',
  run_by: 'Atlassian',
  category: 'tracker',
  purpose: 'Issues and projects in Jira Cloud, and through Atlassian’s server, Confluence pages.',
  addresses: ['https://mcp.atlassian.com/v2/mcp', 'https://mcp.atlassian.com/v1/mcp'],
  kind: 'jira',
  sign_in: ['oauth', 'own_app', 'key'],
  guide: [
    signIn('Atlassian'),
    'A service account’s key works only if an organisation admin has allowed API tokens.',
    'To keep calls to one site and some of its projects, set it up under "jira" instead, with an OAuth 2.0 app of your own.',
    TICK,
  ],
  questions: [
    'What is still open in this sprint?',
    'Which issues assigned to me have not moved in a week?',
    'Turn these meeting notes into issues.',
  ],
  risks: [
    'A sign-in reaches every project that its account can see.',
    'executeWrite and executeDestructive each stand for many operations. Read the arguments before you approve.',
  ],
  records: [
    {
      name: 'Site',
      about: 'One account may have several. Calls name one by its cloud id.',
      fields: ['cloudId'],
    },
    {
      name: 'Issue',
      about:
        'Found with JQL, which must restrict something. Name the fields that you want, and page with nextPageToken: there is no total.',
      fields: ['id', 'key', 'fields'],
    },
    { name: 'Comment', about: 'Belongs to an issue.', fields: ['issueIdOrKey', 'commentBody'] },
  ],
  tasks: [
    {
      title: 'Create an issue',
      steps: [
        {
          tools: ['getAccessibleAtlassianResources', 'list_projects'],
          why: 'Find the site or project.',
        },
        {
          tools: ['searchJiraIssuesUsingJql', 'search_issues'],
          why: 'See whether it already exists.',
        },
        { tools: ['createJiraIssue', 'create_issue'], why: 'Create it.' },
      ],
    },
    {
      title: 'Move an issue on',
      steps: [
        { tools: ['getJiraIssue', 'get_issue'], why: 'Read its present status.' },
        {
          tools: ['getTransitionsForJiraIssue', 'list_transitions', 'executeRead'],
          why: 'List the transitions that it allows.',
        },
        { tools: ['transitionJiraIssue', 'transition_issue'], why: 'Apply one.' },
        {
          tools: ['addOrEditJiraIssueComment', 'addCommentToJiraIssue', 'add_comment'],
          why: 'Say why.',
        },
      ],
    },
  ],
  tools: [
    { names: ['atlassianUserInfo', 'discover', 'executeRead'], permission: 'read' },
    { names: ['createJiraIssue', 'transitionJiraIssue'], permission: 'write', risks: [] },
    { names: ['editJiraIssue', 'executeWrite'], permission: 'write', risks: ['destructive'] },
    { names: ['executeDestructive'], permission: 'delete', risks: ['destructive'] },
  ],
};
