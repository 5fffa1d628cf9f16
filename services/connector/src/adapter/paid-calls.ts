import type { CallKey, FinalStatus, Source } from '@toolgate/contracts/calls';
import type { Problem } from '@toolgate/contracts/errors';

/** How a call ended. */
export interface Outcome {
  status: FinalStatus;
  error?: Problem;
  resultJson?: string;
  sentAt?: number;
  isSessionRestarted?: boolean;
}

/** What the event that ends a call must say of it. */
export interface CallSubject {
  call: CallKey;
  source: Source;
  approval_id?: string;
}

export interface PaidJob {
  subject: CallSubject;
  endpointId: string;
  argumentsJson: string;
  quotedMicros: number;
  timeoutMs: number;
  /** Sends the call unless this time has passed, or says why it is not sent. */
  end(sendBy: number): Outcome | Promise<Outcome>;
  /** Waits out an outage. */
  persist<Result>(step: () => Promise<Result>): Promise<Result>;
}

/** Takes over the calls that billing has priced: claims each, and reports its outcome and charge. */
export interface PaidCalls {
  send(job: PaidJob): Promise<void>;
}
