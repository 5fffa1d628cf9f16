import type { NotOffered } from '@toolgate/testing';

const inBoth = (...entries) => ({ '2025-11-25': entries, '2026-07-28': entries });

/** What Toolgate does not offer as a client of tool servers. */
export const BASELINE: NotOffered[] = [
  {
    reason:
      'Elicitation and further rounds. A call is sent once, with the arguments that were checked.',
    fails: {
      '2025-11-25': ['elicitation-sep1034-client-defaults'],
      '2026-07-28': [
        'sep-2322-client-request-state:sep-2322-client-request-state-echoed',
        'sep-2322-client-request-state:sep-2322-client-jsonrpc-id-different',
        'sep-2322-client-request-state:sep-2322-client-no-state-omitted',
      ],
    },
  },
  {
    reason:
      'Scope step-up. A call cannot widen a sign-in: its error names the scope for an owner to add.',
    fails: {
      '2025-11-25': ['auth/scope-step-up:scope-step-up-escalation'],
      '2026-07-28': [
        'auth/scope-step-up:scope-step-up-escalation',
        'auth/scope-step-up:sep-2350-scope-union-on-reauth',
      ],
    },
  },
  {
    reason:
      'Sign-in extensions. A connection signs in through a person, or carries a key in a header.',
    fails: inBoth(
      'auth/client-credentials-jwt',
      'auth/client-credentials-basic',
      'auth/enterprise-managed-authorization',
      'auth/dpop',
      'auth/dpop-nonce',
      'auth/wif-jwt-bearer',
    ),
  },
];
