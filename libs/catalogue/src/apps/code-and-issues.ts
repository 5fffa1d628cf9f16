import type { CatalogueEntry } from '../entry';
import { signIn, TICK } from './steps';

const GITHUB: CatalogueEntry = {
  id: 'github',
  name: 'GitHub',
  category: 'code',
  purpose: 'Repositories, issues and pull requests.',
  addresses: ['https://api.githubcopilot.com/mcp/'],
  kind: 'github',
  sign_in: ['own_app', 'key'],
  guide: [
    'Register an OAuth app or a GitHub App, with Toolgate’s callback address. GitHub does not register clients by itself.',
    'Connect with the app’s client id and secret, then sign in. Or give a personal access token as the key.',
    'For reading only, connect to https://api.githubcopilot.com/mcp/readonly instead.',
    'To keep calls to approved organisations and picked repositories, set it up under "github" instead.',
    TICK,
  ],
  questions: [
    'Which pull requests have waited longest for a review?',
    'Sum up the bugs that were opened this week.',
    'What is holding up the issues in our next milestone?',
  ],
  risks: [
    'Anyone can write an issue or a comment in a public repository, and an agent will read it.',
    'What an agent writes to a public repository is public at once.',
  ],
  records: [
    {
      name: 'Repository',
      about: 'Named in every call by its owner and its name.',
      fields: ['owner', 'repo'],
    },
    {
      name: 'Issue',
      about: 'Known by its number within a repository. Lists give open and closed ones alike.',
      fields: ['issue_number', 'title', 'body', 'state', 'labels', 'assignees', 'milestone'],
    },
    {
      name: 'Comment',
      about: 'Belongs to an issue or a pull request, either of which is named by issue_number.',
      fields: ['comment_id', 'issue_number', 'body'],
    },
  ],
  tasks: [
    {
      title: 'Report a bug',
      steps: [
        { tools: ['search_issues'], why: 'See whether it is already reported.' },
        { tools: ['issue_write', 'create_issue'], why: 'Create the issue.' },
      ],
    },
    {
      title: 'Answer an issue',
      steps: [
        { tools: ['list_issues'], why: 'Find the open issues.' },
        { tools: ['issue_read', 'get_issue'], why: 'Read the issue and its comments.' },
        { tools: ['add_issue_comment'], why: 'Add the answer.' },
      ],
    },
  ],
  tools: [
    { names: ['issue_read', 'pull_request_read'], permission: 'read' },
    { names: ['add_issue_comment'], permission: 'write', risks: ['sends'] },
    { names: ['issue_write', 'merge_pull_request'], permission: 'write', risks: ['destructive'] },
    { names: ['label_write'], permission: 'delete', risks: ['destructive'] },
  ],
};

const JIRA: CatalogueEntry = {
  id: 'jira',
  name: 'Jira and Confluence',
  run_by: 'Atlassian',
  category: 'tracker',
  purpose: 'Issues and projects in Jira Cloud, and through Atlassian’s server, Confluence pages.',
  addresses: ['https://mcp.atlassian.com/v2/mcp', 'https://mcp.atlassian.com/v1/mcp'],
  kind: 'jira',
  sign_in: ['oauth', 'own_app', 'key'],
  form: {
    label: 'Kept to one site and its approved projects',
    fields: [
      { name: 'site', label: 'Site', placeholder: 'acme.atlassian.net', required: true },
      {
        name: 'projects',
        label: 'Project keys',
        placeholder: 'OPS, WEB',
        type: 'list',
        required: true,
      },
    ],
    ownApp: { hint: 'The app needs the scopes read:jira-work, write:jira-work and read:me.' },
    reach: {
      title: 'Jira',
      description: 'Calls keep to this site and these projects.',
      labels: { site: 'Site', projects: 'Projects' },
      edits: {
        name: 'projects',
        label: 'Project keys',
        hint: 'Such as the OPS of OPS-12, parted by commas.',
      },
    },
  },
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

export const CODE_AND_ISSUES = [GITHUB, JIRA];
