import type { AppEntry } from '@toolgate/contracts/policy';
import { TICK } from './steps';

export const GITHUB: AppEntry = {
  id: 'github',
  name: 'GitHub',
  run_by: 'GitHub',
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
