import type { Message } from '../message';

export interface OutgoingMessage {
  /** The same for each attempt, so that a receiver can tell a repeat. */
  id: string;
  message: Message;
  email?: string;
}
