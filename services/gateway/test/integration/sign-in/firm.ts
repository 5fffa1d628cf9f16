import { listAudit } from '@toolgate/contracts/audit';
import { applyConfig, type ConfigInput } from '@toolgate/contracts/config';
import { invitePerson } from '@toolgate/contracts/workspace';
import { openBackstage, secretOf, type TestToolgate } from '@toolgate/testing';
import { Browser } from './browser';

export const PASSWORD = 'plum kettle harbour';
export const FOUNDING: ConfigInput = {
  workspace: { id: 'first' },
  people: [{ id: 'founder', role: 'owner' }],
};

export const tokenIn = ({ url = '' }: { url?: string }) => new URL(url).hash.slice(1);

let firms = 0;

/** A workspace of its own for one test, with an owner, an admin and a member. */
export async function foundFirm(toolgate: TestToolgate, sections: Partial<ConfigInput> = {}) {
  const id = `firm-${(firms += 1)}`;
  const emailOf = (person: string) => `${person}@${id}.example.com`;
  const roles = { chief: 'owner', deputy: 'admin', clerk: 'member' } as const;
  const people = Object.entries(roles).map(([person, role]) => {
    return { id: person, role, email: emailOf(person), token: secretOf(`${id} ${person}`) };
  });
  const as = (person: string) => toolgate.as(secretOf(`${id} ${person}`));
  const apply = (changed: Partial<ConfigInput>) =>
    toolgate
      .as(toolgate.operatorKey)
      .run(applyConfig, { config: { workspace: { id }, people, ...changed } });

  return {
    id,
    people,
    emailOf,
    as,
    apply,
    applied: await apply(sections),
    audit: async () => (await as('chief').run(listAudit, { limit: 1000 })).items.reverse(),
    /** A browser that has just set the person's password, and so is signed in. */
    async enrol(person: string, { by = 'chief', browser = new Browser() } = {}) {
      const link_token = tokenIn(await as(by).run(invitePerson, { id: person }));
      const body = { link_token, password: PASSWORD };
      expect((await browser.send('POST', `${toolgate.url}/v1/password`, body)).status).toBe(200);
      return browser;
    },
  };
}

/** Every document in MongoDB and every message on a stream, as text. */
export async function everythingStored({ env }: TestToolgate) {
  const { database, jetstream, close } = await openBackstage(env);
  const documents = [];
  for (const collection of await database.collections()) {
    documents.push(await collection.find().toArray());
  }
  const messages = [];
  for await (const { config, state } of jetstream.streams.list()) {
    for (let seq = Math.max(state.first_seq, 1); seq <= state.last_seq; seq += 1) {
      messages.push((await jetstream.streams.getMessage(config.name, { seq }))?.string());
    }
  }
  await close();
  return { documents: JSON.stringify(documents), messages: messages.join('\n') };
}
