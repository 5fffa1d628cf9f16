import { blocks, bullets, section } from '../text/markdown';
import type { Page } from './page';

const EXAMPLE = [
  '{"id": "note-new-issue", "steps": [',
  '  {"id": "read", "tool": "<a read>", "arguments": {"id": {"$cel": "input.issue.id"}}},',
  '  {"id": "note", "tool": "<a change>", "when": "steps.read.data.state == \'open\'",',
  '   "arguments": {"text": {"$cel": "\'New: \' + steps.read.data.title"}}}',
  ']}',
];

export const WORKFLOWS: Page = {
  id: 'workflows',
  title: 'Turning Repeated Asks Into Workflows',
  about: 'Save the calls of a job that keeps coming back.',
  write: () =>
    blocks(
      'If the same calls are asked for again and again, offer a workflow: a named list of calls ' +
        'that Toolgate makes in order. No model takes part, so it suits no job that needs judgement.',
      section(
        'Drafting one',
        'Give `core_workflow_draft` an id and up to 50 steps:',
        ['```json', ...EXAMPLE, '```'].join('\n'),
        bullets([
          'Arguments are sent as written, except that `{"$cel": "…"}` stands for a CEL expression’s value.',
          'An expression can use `input`, and an earlier step’s `steps.<id>.data` (its JSON), `.text` and `.status`.',
          'A step is skipped if its `when` is false. One that fails or is declined ends the run.',
        ]),
      ),
      section(
        'What happens next',
        bullets([
          'It is saved off. Only a person can switch it on, and an edit switches it off again.',
          'A person starts it, or an owner or admin ties it to a webhook or a schedule.',
          'Each step passes the same checks as your own calls, and waits where they would.',
        ]),
      ),
    ),
};
