import type { NotOffered } from '@toolgate/testing';

const inBoth = (...entries) => ({ '2025-11-25': entries, '2026-07-28': entries });

/** What Toolgate does not offer as a server. */
export const BASELINE: NotOffered[] = [
  {
    reason:
      'Logging. A tool server’s log is not the agent’s to read; calls are in the activity log.',
    fails: { '2025-11-25': ['logging-set-level', 'tools-call-with-logging'] },
  },
  {
    reason: 'Completion. No prompt or resource takes an argument.',
    fails: inBoth('completion-complete'),
  },
  {
    reason: 'Binary resources and templates. The only resources are the guide’s pages of text.',
    fails: inBoth('resources-read-binary', 'resources-templates-read'),
  },
  {
    reason: 'Subscriptions to resources. A page of the guide is made anew each time it is read.',
    fails: { '2025-11-25': ['resources-subscribe', 'resources-unsubscribe'] },
  },
  {
    reason: 'Prompts with arguments, images or resources. The ready jobs are plain text.',
    fails: inBoth(
      'prompts-get-with-args',
      'prompts-get-embedded-resource',
      'prompts-get-with-image',
    ),
  },
  {
    reason:
      'Asking the client for input (elicitation, sampling, roots). What a tool server asks would ' +
      'pass no check, and an approval must not be answered through the agent.',
    fails: {
      '2025-11-25': [
        'tools-call-sampling',
        'tools-call-elicitation',
        'elicitation-sep1034-defaults',
        'elicitation-sep1330-enums',
      ],
      '2026-07-28': [
        'input-required-result-basic-elicitation',
        'input-required-result-basic-list-roots',
        'input-required-result-basic-sampling',
        'input-required-result-capability-check',
        'input-required-result-missing-input-response',
        'input-required-result-multi-round',
        'input-required-result-multiple-input-requests',
        'input-required-result-non-tool-request',
        'input-required-result-request-state',
        'input-required-result-result-type',
        'input-required-result-tampered-state',
        'input-required-result-validate-input',
        'server-stateless:sep-2575-server-rejects-undeclared-capability',
        'server-stateless:sep-2575-missing-capability-http-400',
        'tasks-mrtr-composition',
        'tasks-mrtr-input',
      ],
    },
  },
  {
    reason: 'Arguments repeated in Mcp-Param headers. No tool that Toolgate lists asks for them.',
    fails: { '2026-07-28': ['http-custom-header-server-validation'] },
  },
  {
    reason: 'Tools that run only as tasks. A client without tasks gets a pending result.',
    fails: { '2026-07-28': ['tasks-required-task-error'] },
  },
  {
    reason:
      'Tasks that end in a protocol error. Each failure is a tool result, which a model can read.',
    fails: { '2026-07-28': ['tasks-lifecycle:sep-2663-tasks-get-status-failed'] },
  },
];
