import type { CallHeader, Decided, Finished, Requested } from '@toolgate/contracts/calls';

export function callHeader(id: string): CallHeader {
  return {
    id,
    workspace: 'acme',
    gateway: 'door',
    traceparent: `00-${'a'.repeat(32)}-${'b'.repeat(16)}-00`,
    agent: 'scout',
    tool: 'notes__get_echo',
    door: 'rest',
    received_at: Date.now(),
    settings_sequence: 0,
  };
}

export function requestedEvent(id: string): Requested {
  return { type: 'requested', call: callHeader(id) };
}

/** A verdict that lets a read run. */
export function clearedEvent(id: string): Decided {
  const target = {
    connection: 'notes',
    badge: 'not_verified',
    upstream_name: 'get_echo',
    fingerprint: 'f',
    permission: 'read',
    worker_group: 'shared',
  } as const;
  const at = Date.now();
  const decision = { verdict: 'run', target, deadline: at + 60_000 } as const;
  return { type: 'decided', call: callHeader(id), at, decision };
}

export function finishedEvent(id: string, status: Finished['status'] = 'succeeded'): Finished {
  return { type: 'finished', call: callHeader(id), at: Date.now(), status };
}
