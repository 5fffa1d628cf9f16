import type { ConfigInput } from '@toolgate/contracts/config';
import { beginSignIn } from '@toolgate/contracts/connector';
import type { JsonObject } from '@toolgate/contracts/json';
import { secretOf, SignInBrowser, type TestToolgate } from '@toolgate/testing';

export const WORKSPACE: ConfigInput = {
  workspace: { id: 'acme' },
  people: [{ id: 'ada', role: 'owner' }, { id: 'ben', role: 'admin' }, { id: 'cleo' }],
  agents: [
    { id: 'proven', level: 4 },
    { id: 'aide', level: 4, acts_for: ['cleo'] },
  ],
};

/** Every tool is on, and none waits for a person. */
export const OPEN = { limits: { per_minute: 10_000 }, tools: { '*': { risks: [] } } };

export function callsTo(toolgate: () => TestToolgate, connection: string, agent = 'proven') {
  const call = (tool: string, args: JsonObject = {}) =>
    toolgate().as(secretOf(agent)).call(`${connection}__${tool}`, args);
  return {
    call,
    async result(tool: string, args?: JsonObject) {
      const { error, result } = await call(tool, args);
      expect(error).toBeUndefined();
      return result?.structuredContent as JsonObject;
    },
    /** The code and the reason of a call that must not succeed. */
    async refusal(tool: string, args?: JsonObject) {
      const { error } = await call(tool, args);
      expect(error).toBeDefined();
      return `${error?.code}: ${error?.why}`;
    },
  };
}

export async function signIn(toolgate: TestToolgate, id: string, person: string) {
  const { url } = await toolgate.as(secretOf(person)).run(beginSignIn, { id });
  const { text } = await new SignInBrowser(person).signIn(url);
  expect(text).toContain('Signed in');
  return text;
}
