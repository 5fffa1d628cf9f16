import { once } from 'node:events';
import { request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Id, Role } from '@toolgate/contracts/primitives';
import {
  addPerson,
  claimTokenBy,
  freePort,
  openBackstage,
  runProgram,
  waitFor,
} from '@toolgate/testing';
import fc from 'fast-check';
import { SMTPServer } from 'smtp-server';
import { unusedPersonId } from '../../src/rules/person-id';
import { Company, expectRefusal, useToolgate, works } from './company';

const PASSWORD = 'plum kettle harbour';
const toolgate = useToolgate();

const mails: { to?: string; body: string }[] = [];
const smtp = new SMTPServer({
  authOptional: true,
  disabledCommands: ['STARTTLS'],
  disableReverseLookup: true,
  async onData(stream, { envelope }, done) {
    const body = (await text(stream)).replaceAll('=\r\n', '');
    mails.push({ to: envelope.rcptTo[0]?.address, body });
    done();
  },
});
beforeAll(() => once(smtp.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void smtp.close());

function mailChannel(port = (smtp.server.address() as AddressInfo).port) {
  const url = `smtp://127.0.0.1:${port}`;
  return [{ id: 'mail', kind: 'email' as const, url, from: 'gate@example.com' }];
}
const foundWithMail = (port?: number) =>
  Company.found(toolgate(), { notifications: mailChannel(port) });
const lastMailTo = (address: string) => mails.findLast(({ to }) => to === address)?.body ?? '';
const claimMailed = async (company: Company, address: string) => {
  const link_token = /http\S+/.exec(lastMailTo(address))?.[0] ?? '';
  return (await company.member.run('people.claim-token', { link_token })).secret;
};

describe('whoever adds a person', () => {
  test('gets no token, only a link that works once', async () => {
    const { admin } = await Company.found(toolgate());
    const added = await admin.run('people.create', { id: 'new' });
    expect(JSON.stringify(added)).not.toContain('tg_token');

    const claims = await Promise.allSettled([1, 2].map(() => claimTokenBy(admin, added.link)));
    const tokens = claims.flatMap((claim) => (claim.status === 'fulfilled' ? [claim.value] : []));
    expect(tokens).toHaveLength(1);
    const me = await toolgate().as(String(tokens[0])).run('people.me', {});
    expect(me).toEqual({ id: 'new', role: 'member' });
    const again = { link_token: String(added.link.url), password: PASSWORD };
    await expectRefusal(admin.run('password.set', again), 'link_invalid');
    await expectRefusal(admin.run('people.invite', { id: 'new' }), 'forbidden');
  });

  test('does not see the link where it can be e-mailed', async () => {
    const company = await foundWithMail();
    const added = await company.admin.run('people.create', { email: 'new@example.com' });
    expect(added.link.emailed).toBe(true);
    expect(JSON.stringify(added)).not.toContain('set-password');
    expect(await works(toolgate(), await claimMailed(company, 'new@example.com'))).toBe(true);
  });

  test('does not see it either when the mail server is down or there is no address', async () => {
    const { owner } = await foundWithMail(await freePort());
    const replies = [
      (await owner.run('people.create', { email: 'new@example.com' })).link,
      (await owner.run('people.create', { id: 'unreachable' })).link,
      await owner.run('people.invite', { id: 'new' }),
      await owner.run('people.reissue-token', { id: 'clerk' }),
    ];
    expect(JSON.stringify(replies)).not.toMatch(/set-password|tg_token/);
    expect(replies.slice(0, 2)).toMatchObject([
      { emailed: false, next_step: expect.stringContaining('not delivered') },
      { emailed: false, next_step: expect.stringContaining('Give them an e-mail address') },
    ]);
  });

  test('passes on a link with which the command line gets a token', async () => {
    const company = await Company.found(toolgate());
    async function run(...args: string[]) {
      const program = runProgram('toolgate', [...args, '--url', toolgate().url]);
      expect([await program.ended, program.stderr()]).toEqual([0, '']);
      return program.stdout();
    }
    const added = await run(
      'people',
      'create',
      '--name',
      'Eve',
      '--token',
      company.secret('chief'),
    );
    const claimed = await run(
      'people',
      'claim-token',
      '--link-token',
      String(/http\S+/.exec(added)),
    );
    expect(await run('people', 'me', '--token', String(/tg_token_\w+/.exec(claimed)))).toContain(
      'eve',
    );
  });
});

describe('a reset by somebody else', () => {
  test('ends the password and token, tells the person, and stays an owner’s to make', async () => {
    const company = await foundWithMail();
    const email = 'reset@example.com';
    await company.admin.run('people.create', { id: 'eve', email });
    const token = await claimMailed(company, email);
    await toolgate().as(token).run('password.change', { password: PASSWORD });

    await company.owner.run('people.invite', { id: 'eve' });
    expect(await works(toolgate(), token)).toBe(false);
    const signIn = company.member.run('session.start', { email, password: PASSWORD });
    await expectRefusal(signIn, 'sign_in_failed');
    await expectRefusal(company.admin.run('people.invite', { id: 'eve' }), 'forbidden');

    expect(lastMailTo(email)).toContain('chief made a new sign-in link for you');
    const eve = toolgate().as(await claimMailed(company, email));
    expect((await eve.run('people.me', {})).last_reset).toMatchObject({ by: 'chief' });
    expect((await company.audit('person.reset'))[0]).toMatchObject({ actor: { id: 'chief' } });
  });

  test('by a new address is told to the old one, and again when the new one is used', async () => {
    const company = await foundWithMail();
    await company.owner.run('people.create', { id: 'eve', email: 'old@example.com' });
    const token = await claimMailed(company, 'old@example.com');
    await company.owner.run('people.update', { id: 'eve', email: 'OLD@example.com' });
    expect(await company.audit('person.reset')).toEqual([]);

    await company.owner.run('people.update', { id: 'eve', email: 'other@example.com' });
    expect(lastMailTo('OLD@example.com')).toContain('chief changed your e-mail address');
    expect(await works(toolgate(), token)).toBe(true);

    await company.owner.run('people.invite', { id: 'eve' });
    await claimMailed(company, 'other@example.com');
    expect(mails.filter(({ to }) => to === 'OLD@example.com')).toHaveLength(2);
  });

  test('is not repeated when the person uses a link that only they were sent', async () => {
    const company = await Company.found(toolgate());
    const people = company.people.map((each) => ({ ...each, email: `${each.id}@own.example` }));
    await company.apply({ people, notifications: mailChannel() });
    await company.admin.run('people.invite', { id: 'clerk' });
    await claimMailed(company, 'clerk@own.example');
    expect(await company.audit('person.reset')).toHaveLength(1);
  });

  test('ends a link for a forgotten password that was still open', async () => {
    const company = await foundWithMail();
    const email = 'forgetful@example.com';
    await company.owner.run('people.create', { id: 'eve', email });
    await claimMailed(company, email);
    mails.length = 0;
    await company.member.run('password.reset', { email });
    const link_token = String(/http\S+/.exec(await waitFor(() => lastMailTo(email))));
    await company.owner.run('people.invite', { id: 'eve' });
    await expectRefusal(company.member.run('people.claim-token', { link_token }), 'link_invalid');
  });

  test('leaves the file’s token, and is not told to a later person of the id', async () => {
    const company = await Company.found(toolgate());
    await company.admin.run('people.invite', { id: 'clerk' });
    expect((await company.member.run('people.me', {})).last_reset).toMatchObject({ by: 'deputy' });

    await company.owner.run('people.remove', { id: 'clerk' });
    const newcomer = toolgate().as(await addPerson(company.owner, { id: 'clerk' }));
    expect((await newcomer.run('people.me', {})).last_reset).toBeUndefined();
  });
});

describe('a request that a reset overtakes', () => {
  async function foundWithEve() {
    const company = await Company.found(toolgate());
    const token = await addPerson(company.owner, { id: 'eve', email: `eve@${company.id}.example` });
    return { company, token, reset: () => company.owner.run('people.invite', { id: 'eve' }) };
  }

  test.each([
    ['POST', '/v1/people/eve/token', {}],
    ['POST', '/v1/me/password', { password: PASSWORD }],
    ['PUT', '/v1/me/modes/any__tool', { mode: 'blocked' }],
  ])('is refused when its body comes late: %s %s', async (method, path, input) => {
    const { token, reset } = await foundWithEve();
    const body = JSON.stringify(input);
    const headers = {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      'content-length': body.length,
      expect: '100-continue',
    };
    const sent = request(toolgate().url + path, { method, headers, agent: false });
    const answered = once(sent, 'response');
    await once(sent, 'continue');
    await reset();
    sent.end(body);
    const [response] = await answered;
    expect(response.resume().statusCode).toBe(401);
  });

  test('leaves no first password', async () => {
    const { company, token, reset } = await foundWithEve();
    const setting = toolgate().as(token).run('password.change', { password: PASSWORD });
    await Promise.all([setting.catch(() => undefined), reset()]);
    const email = `eve@${company.id}.example`;
    const signIn = company.member.run('session.start', { email, password: PASSWORD });
    await expectRefusal(signIn, 'sign_in_failed');
  });

  test('leaves no token, however fast it is being replaced', async () => {
    const { token, reset } = await foundWithEve();
    let latest = token;
    let isReset = false;
    const resetting = reset().finally(() => (isReset = true));
    while (!isReset) {
      const replaced = toolgate().as(latest).run('people.reissue-token', { id: 'eve' });
      const reply = await replaced.catch(() => undefined);
      if (reply && 'secret' in reply) latest = reply.secret;
    }
    await resetting;
    expect(await works(toolgate(), latest)).toBe(false);
  });
});

describe('a link for a forgotten password', () => {
  /** The API takes no loopback address, so the owner uncovers the file's second server. */
  async function foundWithTwoServers() {
    const company = await Company.found(toolgate());
    const emailOf = (id: string) => `${id}@${company.id}.example`;
    const [first] = mailChannel();
    await company.apply({
      people: company.people.map((each) => ({ ...each, email: emailOf(each.id) })),
      notifications: [first, { ...first, id: 'other' }],
    });
    async function recover(id: string) {
      mails.length = 0;
      await company.member.run('password.reset', { email: emailOf(id) });
      const mail = await waitFor(() => lastMailTo(emailOf(id)));
      const person = toolgate().as(await claimMailed(company, emailOf(id)));
      return { mail, reset: (await person.run('people.me', {})).last_reset };
    }
    const redirect = () => company.owner.run('notifications.remove', { id: first.id });
    return { company, emailOf, recover, redirect };
  }

  test('is a reset by the owner who changed the mail server, once', async () => {
    const { recover, redirect } = await foundWithTwoServers();
    expect((await recover('clerk')).reset).toBeUndefined();

    await redirect();
    const { mail, reset } = await recover('clerk');
    expect(mail).toContain('chief has changed the mail server');
    expect(reset).toMatchObject({ by: 'chief', cause: 'mail_server' });
    expect((await recover('clerk')).reset).toEqual(reset);
  });

  test('is none for that owner, for a later person, or after a change to another channel', async () => {
    const { company, emailOf, recover, redirect } = await foundWithTwoServers();
    await redirect();
    await company.owner.run('people.create', { id: 'later', email: emailOf('later') });
    await claimMailed(company, emailOf('later'));
    const unused = { ...mailChannel()[0], id: 'unused', url: 'smtp://mail.example.com' };
    await company.owner.run('notifications.set', unused);
    for (const id of ['chief', 'later']) expect((await recover(id)).reset).toBeUndefined();
  });
});

describe('an e-mail address', () => {
  const taken = /has the address/;

  test('is one person’s, in any letter case and on every path', async () => {
    const company = await Company.found(toolgate());
    const { admin, member } = company;
    const both = ['eve@example.com', 'EVE@example.com'].map((email) =>
      admin.run('people.create', { email }),
    );
    const outcomes = (await Promise.allSettled(both)).map(({ status }) => status);
    expect(outcomes.sort()).toEqual(['fulfilled', 'rejected']);

    const email = 'Eve@Example.com';
    const link_token = String((await admin.run('people.create', { id: 'sam' })).link.url);
    const attempts = [
      () => admin.run('people.create', { id: 'other', email }),
      () => admin.run('people.update', { id: 'clerk', email }),
      () => member.run('password.change', { password: PASSWORD, email }),
      () => member.run('password.set', { link_token, password: PASSWORD, email }),
      () => company.apply({ people: [...company.people, { id: 'filed', email }] }),
    ];
    for (const attempt of attempts) await expectRefusal(attempt(), 'conflict', taken);
  });

  test('that is stored twice still lets the first person in', async () => {
    const company = await foundWithMail();
    const email = 'twice@example.com';
    await company.owner.run('people.create', { id: 'twice-z', email });
    const first = toolgate().as(await claimMailed(company, email));
    await first.run('password.change', { password: PASSWORD });
    const { person } = await company.owner.run('people.create', { id: 'twice', role: 'admin' });

    const { database, close } = await openBackstage(toolgate().env);
    const copied = await database
      .collection('workspace_records')
      .updateOne(
        { json: JSON.stringify(person) },
        { $set: { json: JSON.stringify({ ...person, email }) } },
      );
    await close();
    expect(copied.modifiedCount).toBe(1);
    await toolgate().restart();

    const { session } = await company.member.run('session.start', { email, password: PASSWORD });
    expect(session?.person.id).toBe('twice-z');
    await company.owner.run('people.update', { id: 'twice', name: 'Still editable' });
    mails.length = 0;
    await company.member.run('password.reset', { email });
    expect(await waitFor(() => lastMailTo(email))).toContain(`#${company.id}.twice-z.`);
  });
});

describe('a generated id', () => {
  test('is never that of a removed person, whose agents stay theirs', async () => {
    const { owner } = await Company.found(toolgate());
    const { person } = await owner.run('people.create', { email: 'sam@one.example' });
    await owner.run('agents.update', { id: 'scout', acts_for: [person.id] });
    await owner.run('people.remove', { id: person.id });
    const next = await owner.run('people.create', { email: 'sam@two.example' });
    expect([person.id, next.person.id]).toEqual(['sam', 'sam-2']);
  });

  test('is valid, unused and no role’s name, whatever it is made from', () => {
    const names = fc.oneof(
      fc.string({ maxLength: 200, size: 'max' }),
      fc.constantFrom('Owner', '9'),
    );
    const property = fc.property(fc.array(names), (all) => {
      const used: string[] = [...Role.options];
      for (const name of [...all, ...all]) {
        const id = Id.parse(unusedPersonId({ name }, used.slice(Role.options.length)));
        expect(used).not.toContain(id);
        used.push(id);
      }
    });
    fc.assert(property, { seed: 1 });
  });
});
