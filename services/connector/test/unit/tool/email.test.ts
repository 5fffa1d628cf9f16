import { readdirSync, readFileSync } from 'node:fs';
import { toTools } from '../../../src/tool/tool-list';
import { withEmailKinds } from '../../../src/tool/mail-server';

const tool = (name, description = '', taken = '') => ({
  name,
  description,
  inputSchema: { properties: Object.fromEntries(taken.split(' ').map((key) => [key, {}])) },
});
const classified = (id, definitions, host = 'npx') =>
  withEmailKinds({ id, host }, toTools(id, definitions));
const kindOf = (id, definition, others = [], host?) =>
  classified(id, [definition, ...others], host)[0].email_kind;

const MAIL_TOOLS = [tool('list_messages', 'Lists the messages in a mailbox.'), tool('get_thread')];
const CHAT_TOOLS = [
  tool('list_messages', 'Lists recent messages.', 'channel_id'),
  tool('find_user_by_email'),
  tool('get_thread', '', 'channel_id'),
];

test.each([
  ['send_message', 'general'],
  ['sendMessage', 'general'],
  ['send', 'general'],
  ['forward', 'general'],
  ['dispatch_message', 'general'],
  ['submit_draft', 'general'],
  ['cancel_scheduled_send', undefined],
  ['forward_message', 'general'],
  ['reply', 'reply'],
  ['reply_all', 'reply'],
  ['reply_to_thread', 'reply'],
  ['add_label_to_message', undefined],
  ['trash_message', undefined],
  ['get_message', undefined],
  ['send_chat_message', undefined],
  ['send_sms', undefined],
  ['send_notification', undefined],
])('a mail server’s %s is of kind %s, and no chat server’s is e-mail', (name, kind) => {
  expect(kindOf('work-gmail', tool(name))).toBe(kind);
  expect(kindOf('work', tool(name), [], 'imap.example.com')).toBe(kind);
  expect(kindOf('work', tool(name), MAIL_TOOLS)).toBe(kind);
  expect(kindOf('work', tool(name), CHAT_TOOLS)).toBeUndefined();
  expect(kindOf('work', tool(name))).toBeUndefined();
});

test.each([
  [tool('send_message', 'Sends an e-mail.'), 'general'],
  [tool('send_message', '', 'to cc body'), 'general'],
  [tool('send_message', '', 'to subject body'), 'general'],
  [tool('compose', 'Writes and sends a new email.'), 'general'],
  [tool('verify_alias', 'Sends a verification email.'), 'general'],
  [tool('send_message', 'Sends a message to a user, found by email address.'), undefined],
  [tool('send_message', 'Posts to a room.', 'to subject'), undefined],
  [tool('send_message', '', 'to body'), undefined],
  [tool('sendmail'), 'general'],
  [tool('send_message', 'Sends a message to an email address.'), 'general'],
  [tool('send_message', 'Adds it to the outgoing queue.', 'to subject body'), 'general'],
  [tool('send_message', '', 'to subject webhook_url'), 'general'],
  [tool('new_message', 'Use this tool to send an email.'), 'general'],
  [tool('compose', 'Write a message, then send it.', 'to subject'), 'general'],
  [tool('send_message', 'Publishes on the bus.', 'subject reply_to data'), undefined],
  [tool('send_message', 'Sends a direct message to a user identified by email.'), undefined],
])('%j shows by itself that its kind is %s', (definition, kind) => {
  expect(kindOf('work', definition)).toBe(kind);
});

test('beside mail tools, a tool that takes a chat is still no e-mail', () => {
  expect(kindOf('work', tool('send_message', '', 'chat_id text'), MAIL_TOOLS)).toBeUndefined();
});

test('of published servers’ names alone, one e-mail is missed and no chat is taken for one', () => {
  const folder = new URL('../../data/tool-lists/', import.meta.url);
  const wrong = readdirSync(folder).flatMap((file) => {
    const { tools } = JSON.parse(readFileSync(new URL(file, folder), 'utf8'));
    const definitions = tools.map((each) => ({ ...each, inputSchema: {} }));
    const isChat = file.includes('slack');
    return classified(file.replace('.json', ''), definitions)
      .filter(({ email_kind }, index) =>
        tools[index].labels.includes('email') ? !email_kind : isChat && email_kind,
      )
      .map(({ upstream_name }) => upstream_name);
  });
  expect(wrong).toEqual(['verify_send_as']);
});
