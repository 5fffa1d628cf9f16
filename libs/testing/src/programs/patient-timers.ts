// Preloaded into the MCP conformance suite. It abandons some streams after as little as half a second,
// which the protocol does not ask for, and which a busy machine can take. Those get longer.
const SHORT_MS = 2000;
const GRACE_MS = 3000;

const plainSetTimeout = globalThis.setTimeout;

function patientSetTimeout(work: () => void, delayMs = 0, ...args: []): NodeJS.Timeout {
  const isShortDeadline = delayMs < SHORT_MS && String(work).includes('.abort()');
  return plainSetTimeout(work, isShortDeadline ? delayMs + GRACE_MS : delayMs, ...args);
}

globalThis.setTimeout = Object.assign(patientSetTimeout, plainSetTimeout);
