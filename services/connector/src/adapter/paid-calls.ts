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

/** The right to send one change or paid run. Only one is ever given for a call. */
export interface Claim extends CallSubject {
  _id: string;
  workspace: string;
  /** Tells the claimant's own insert from another's, should it have to try again. */
  token: string;
  /** Set until the call's outcome is on the bus. Past this time, the claimant is presumed dead. */
  due_at?: Date;
  closed_at?: Date;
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
