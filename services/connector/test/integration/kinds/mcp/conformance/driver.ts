import { clientMetadata, signInCallbackUrl } from '@toolgate/contracts/connector';
import { generateRandomCodeVerifier, generateRandomState } from 'oauth4webapi';
import { pino } from 'pino';
import { refusalIn } from '../../../../../src/adapter/failure';
import { openMcp } from '../../../../../src/kinds/mcp/open';
import { discover } from '../../../../../src/sign-in/discovery';
import { authorizationUrl, codeIn, requestTokens } from '../../../../../src/sign-in/oauth';
import { register } from '../../../../../src/sign-in/registration';

/** Only ever named in requests to the suite's own servers. Nothing is sent to it. */
const PUBLIC_URL = 'https://conformance-test.local';
const TRACEPARENT = '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01';
const MAX_SIGN_INS = 2;

/** The steps of the connector's sign-in, with a person who agrees at once. */
async function signIn(url, { client_id, client_secret }) {
  const server = await discover(url, { publicOnly: false });
  const client = client_id
    ? { id: client_id, secret: client_secret }
    : await register(server, PUBLIC_URL);
  // The suite wants the metadata document at an address of its own choosing.
  if (client.id === clientMetadata(PUBLIC_URL).client_id) {
    client.id = `${PUBLIC_URL}/client-metadata.json`;
  }
  const party = { server, client };
  const verifier = generateRandomCodeVerifier();
  const redirectUri = signInCallbackUrl(PUBLIC_URL);
  const page = await authorizationUrl(party, {
    redirectUri,
    verifier,
    state: generateRandomState(),
  });
  const answer = await fetch(page, { redirect: 'manual' });
  const { tokens } = await requestTokens(party, {
    grant_type: 'authorization_code',
    code: codeIn(new URL(answer.headers.get('location')).searchParams, party),
    code_verifier: verifier,
    redirect_uri: redirectUri,
  });
  return { authorization: `Bearer ${tokens.access}` };
}

function callsFor({ name, context }, tools) {
  if (context.toolCalls) return context.toolCalls;
  if (name === 'json-schema-2020-12-preservation') {
    return [{ name: tools[1].name, arguments: { schema: tools[0].inputSchema } }];
  }
  const input = name === 'tools_call' ? { a: 2, b: 3 } : {};
  return tools.map((tool) => ({ name: tool.name, arguments: input }));
}

async function listAndCall(scenario, headers) {
  const { signal } = new AbortController();
  const upstream = await openMcp(
    { url: scenario.url, headers, hide: (text) => text, signal, connectTimeoutMs: 60_000 },
    { toolsChanged: () => undefined, broken: () => undefined },
    pino({ level: 'silent' }),
  );
  try {
    const tools = await upstream.listTools();
    for (const call of callsFor(scenario, tools)) {
      const failure = await upstream.call({
        id: 'call',
        workspace: 'suite',
        definition: tools.find(({ name }) => name === call.name),
        argumentsJson: JSON.stringify(call.arguments),
        traceparent: TRACEPARENT,
        timeoutMs: 20_000,
      });
      if (failure.httpStatus) throw Object.assign(new Error(failure.detail), { failure });
    }
  } finally {
    await upstream.close();
  }
}

/** Uses the server as a connection does, and signs in when it is told that a sign-in is needed. */
export async function drive(scenario) {
  let headers = {};
  for (let signIns = 0; ; signIns += 1) {
    try {
      return await listAndCall(scenario, headers);
    } catch (error) {
      if (refusalIn(error).httpStatus !== 401 || signIns === MAX_SIGN_INS) throw error;
      headers = await signIn(scenario.url, scenario.context);
    }
  }
}
