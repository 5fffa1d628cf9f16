import { failureOfReply, type CallFailure, type HttpReply } from '../../adapter';

/** The failure of an error reply, in the words that `pick` finds in the vendor's JSON, if any. */
export function refusalOf<Body>(reply: HttpReply, pick: (body: Body) => string): CallFailure {
  try {
    return failureOfReply(reply, pick(reply.json<Body>()) || undefined);
  } catch {
    // A proxy or a sign-in page has answered in the vendor's place.
    return failureOfReply(reply);
  }
}
