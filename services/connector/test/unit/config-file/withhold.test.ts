import { withholdSecrets } from '../../../src/config-file/withhold';

const shown = (setup: Record<string, unknown>) => withholdSecrets(setup, ['#', 'crm']);

it.each([
  { url: 'https://crm.example.com/mcp?key=hunter2' },
  { url: 'https://crm.example.com/hunter2/mcp' },
  { url: 'https://ada:hunter2@crm.example.com/mcp' },
  { headers: { 'X-Team': 'hunter2', Authorization: 'Bearer {{secrets.crm}} hunter2' } },
  { env: { command: 'hunter2', HOOK: 'https://hunter2.example.com' } },
  { args: ['hunter2', '--token=hunter2', '--password', '/hunter2'] },
  { oauth: { client_secret: 'hunter2' }, app: { private_key: 'hunter2' } },
  {
    document: 'https://crm.example.com/openapi.json?hunter2',
    server_variables: { site: 'hunter2' },
  },
  { a_field_of_tomorrow: ['hunter2'] },
])('withholds the secret in %j', (setup) => {
  expect(JSON.stringify(shown(setup))).not.toContain('hunter2');
});

it.each([
  { url: 'https://crm.example.com/v1/mcp', headers: { Authorization: 'Bearer {{secrets.crm}}' } },
  { command: 'npx', args: ['-y', '@modelcontextprotocol/server-filesystem', './sandbox'] },
  { document: './shop.yaml', base_url: 'https://api.shop.example' },
  { organisations: ['acme'], oauth: { client_id: 'abc', scopes: ['repo'] }, max_tokens: 5 },
])('shows %j as it is', (setup) => expect(shown(setup)).toEqual(setup));
