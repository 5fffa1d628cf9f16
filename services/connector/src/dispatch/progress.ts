import type { Bus } from '@toolgate/bus';
import { progressTopic, type Progress } from '@toolgate/contracts/calls';

const BURST = 20;
const STEP_MS = 100;

/** Passes on a call's progress while it rises: a first burst, and ten reports for each second. */
export function progressRelay(
  bus: Pick<Bus, 'broadcast'>,
  callId: string,
  now: () => number = Date.now,
): (report: Progress) => void {
  const startedAt = now();
  let sent = 0;
  let reached = -Infinity;
  return (report) => {
    if (report.progress <= reached || sent >= BURST + (now() - startedAt) / STEP_MS) return;
    sent += 1;
    reached = report.progress;
    bus.broadcast(progressTopic(callId), report);
  };
}
