import { connect, credsAuthenticator, headers, type NatsConnection } from '@nats-io/transport-node';
import { secretOf, type ScriptedToolgate } from '@toolgate/testing';

const opened: NatsConnection[] = [];

export async function joinBus({ toolgate }: ScriptedToolgate, id: string, token = secretOf(id)) {
  return joinWith(await toolgate.as(token).run('bus.credentials', {}));
}

/** Joins the bus with NATS's own client, as a program in any language would. */
export async function joinWith(credentials) {
  const connection = await connect({
    servers: credentials.servers,
    authenticator: credsAuthenticator(Buffer.from(credentials.creds)),
    inboxPrefix: credentials.inbox_prefix,
  });
  opened.push(connection);

  async function ask(key: string, body: unknown = {}, given: Record<string, string> = {}) {
    const all = headers();
    for (const [name, value] of Object.entries(given)) all.set(name, value);
    const data = typeof body === 'string' ? body : JSON.stringify(body);
    const subject = credentials.subjects[key] ?? key;
    return (await connection.request(subject, data, { headers: all, timeout: 30_000 })).json();
  }

  function listen(subject: string) {
    const messages = [];
    const subscription = connection.subscribe(subject, {
      callback: (error, message) => void messages.push(error ?? message.json()),
    });
    return { messages, subscription };
  }

  return { ...credentials, connection, ask, listen };
}

export const leaveBus = () => Promise.all(opened.splice(0).map((each) => each.close()));
