/** Hints about a call in flight. They are not stored, and nothing that is promised rests on them. */

/** How far a tool has come, as its server tells it. */
export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

export function progressTopic(callId: string): string {
  return `progress.${callId}`;
}
