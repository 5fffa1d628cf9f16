// The words from which a tool's name is understood. Nouns are listed in the singular.

function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

/** Show a read wherever they stand, unless a change is named too. */
export const READ_VERBS = words('get find retrieve describe inspect explain whoami');

/** Show a read like those, but may be what is changed: `list_clear`, `shuffle_list`. */
export const READ_VERBS_OR_NOUNS = words('list read search fetch lookup');

/** Show a read only as the first word: `count_rows` reads, `bump_count` does not. */
export const LEADING_READ_VERBS = words(`
  show view count browse preview compare diff calculate estimate is has`);

/** Show a read only alone or as a Git command: `status`, `git_status`, never `bump_status`. */
export const READ_COMMANDS = words('status info stats help history log logs diff show blame');

/** Show a change wherever they stand. */
export const CHANGE_VERBS = words(`
  create add insert append upsert update write put patch modify save rename replace overwrite
  delete del remove rm destroy erase purge wipe truncate uninstall revoke unlink prune
  send publish unpublish submit approve reject cancel enable disable activate deactivate
  pause unpause suspend terminate kill reset execute exec eval subscribe unsubscribe
  assign unassign toggle buy sell pay`);

/** Show a change where a verb is expected, and not in `get_start_time` or `list_merge_rules`. */
export const LEADING_CHANGE_VERBS = words(`
  set edit reply forward share invite notify retweet repost run start stop restart resume retry
  rerun trigger invoke launch deploy rollback revert restore merge push pull checkout rebase fork
  clone copy duplicate move upload import export sync install upgrade apply scale drain archive
  unarchive close reopen lock unlock block unblock ban mute unmute mark flag star unstar pin unpin
  attach detach follow unfollow like react vote join accept decline confirm dismiss complete
  finalize withdraw capture void swap mint clear clean cleanup flush drop trash untrash discard
  empty evict expire grant register login logout signup connect disconnect configure change alter
  manage make rebuild init initialize provision migrate rotate refresh renew increment decrement
  claim consume pop dequeue enqueue ack acknowledge click press fill drag navigate evaluate fix
  repair shutdown reboot abort reorder sort shuffle process compress redact override reindex`);

/** Verbs in `refund_order` and `post_message`, nouns in `get_refund` and `trash_message`. */
export const CHANGE_VERBS_OR_NOUNS = words(`
  post comment broadcast tweet email mail message call release commit tag label link transition
  schedule book order purchase charge refund transfer deposit bid trade build store record type
  leave`);

/** No verbs, so that `user_list` and `issue_read` are reads. */
export const RESOURCE_NOUNS = words(`
  user member team customer contact account product item project task issue ticket pullrequest
  mergerequest repo repository file folder directory document page table channel event`);

/** Nouns that begin with a verb. */
export const COMPOUND_NOUNS = /\b(pull|merge|send|pay) (requests?|as|runs?)\b/g;

/** Join two actions: `get_or_create_user`. */
export const CONJUNCTIONS = words('and or then');

/** What follows is an object, never the action: `to_list`, `as_read`. */
export const PREPOSITIONS = words('to as from in into on of for by with');

export const DELETING_VERBS = words(`
  delete del remove rm destroy erase purge wipe truncate uninstall unlink prune drop trash discard
  clear clean cleanup flush empty evict`);

/** Lose something, or do whatever their arguments say. */
export const DESTRUCTIVE_VERBS = words(`
  overwrite replace reset revoke revert rollback restore terminate kill cancel abort void ban
  shutdown execute exec eval evaluate run`);

export const PAUSING_VERBS = words(
  'pause suspend stop disable deactivate unpublish drain shutdown',
);
export const PUBLISHING_VERBS = words('publish deploy release share broadcast launch');
export const SENDING_VERBS = words('send reply forward notify invite');
/** Send only as the first word: `email_customer`. */
export const LEADING_SENDING_VERBS = words('email mail message broadcast');
export const POSTING_VERBS = words('tweet retweet repost');

/** Verbs that bring a message or post into the world. */
export const ISSUING_VERBS = words('create add post publish submit schedule share reply send');

export const SPENDING_WORDS = words(`
  pay buy sell purchase charge refund withdraw deposit trade bid bidding budget payment payout
  spend fund money`);
export const MONEY_NOUNS = words(`
  invoice price pricing subscription coupon discount credit billing order transfer dispute
  transaction journal`);

export const MESSAGE_NOUNS = words('message sms dm notification invitation invite');
export const SOCIAL_NOUNS = words('tweet toot reel');
export const SOCIAL_NETWORKS = words(`
  social twitter linkedin facebook instagram tiktok bluesky mastodon reddit pinterest youtube`);
export const EMAIL_NOUNS = words('email mail gmail outlook smtp newsletter draft');
export const MARKETING_NOUNS = words('campaign newsletter marketing broadcast bulk');
export const BILLING_NOUNS = words('invoice receipt billing dunning');
export const INVITATION_NOUNS = words('invite invitation');

/** Send e-mail when they are a mail server's. */
export const MAILING_VERBS = words(`
  send sendmail resend reply forward respond answer deliver dispatch transmit`);
export const DELIVERING_VERBS = words('post submit schedule message notify');
export const REPLYING_VERBS = words('reply respond answer');
export const MAIL_WORDS = words(`
  email mail sendmail mailbox gmail outlook smtp imap jmap fastmail protonmail agentmail mailgun sendgrid
  postmark`);
export const CHAT_WORDS = words(`
  chat channel room dm sms mms phone slack discord telegram whatsapp imessage`);
/** No e-mail in a tool's name. Elsewhere they show nothing, since mail is queued and has webhooks too. */
export const TRANSPORT_WORDS = words('webhook queue');
/** As the first word they stop a sending: `cancel_scheduled_send`. */
export const UNDOING_VERBS = words('cancel undo delete remove disable');
/** What a mail server's tools are named for, and a chat server's too. */
export const MAIL_OBJECTS = words('message thread draft email mail inbox mailbox');
export const MAIL_ARGUMENTS = words('cc bcc mailbox');
export const RECIPIENT_ARGUMENTS = words('to recipient recipients');
