import { APPS, appAt, appNamed, knowledgeOf, needsPersonalData } from '../../src';

test('ids and kinds are unique, and each address leads to its own app', () => {
  const kinds = APPS.flatMap(({ kind }) => kind ?? []);
  expect(new Set(APPS.map(({ id }) => id)).size).toBe(APPS.length);
  expect(new Set(kinds).size).toBe(kinds.length);
  for (const { id, addresses } of APPS) {
    for (const address of addresses) expect(appAt(address)?.id).toBe(id);
  }
});

test.each([
  ['https://MCP.facebook.com./ADS/?x=1', 'meta_ads'],
  ['https://api.githubcopilot.com/mcp/x/issues/readonly', 'github'],
  ['https://mcp.supabase.com:443/mcp?read_only=true', 'supabase'],
  ['https://mcp.facebook.com/adsense', undefined],
  ['https://mcp.stripe.com.example.com/', undefined],
  ['https://mcp.stripe.com@example.com/', undefined],
  ['https://example.com/https://mcp.stripe.com', undefined],
  ['https://mcp.stripe.com:8443/', undefined],
  ['http://mcp.stripe.com/', undefined],
])('%s is the app %s', (address, id) => {
  expect(appAt(address)?.id).toBe(id);
});

test('mail, CRM, calendar and payment apps ask for consent, and no others', () => {
  const asking = APPS.filter(needsPersonalData).map(({ id }) => id);
  expect(asking.sort().join(' ')).toBe(
    'gmail google_calendar hubspot paypal salesforce square stripe',
  );
});

test.each(['github', 'jira', 'stripe', 'hubspot', 'gmail', 'intercom', 'meta_ads', 'pipeboard'])(
  '%s has records, and tasks that read before they change anything',
  (id) => {
    const app = appNamed(id);
    expect(app?.records.length).toBeGreaterThan(1);
    expect(app?.tasks.length).toBeGreaterThan(1);
    for (const name of app?.tasks.flatMap(({ steps }) => steps[0]?.tools ?? []) ?? []) {
      expect(name).toMatch(/get|list|search|read/);
    }
  },
);

test('Meta’s catalogue writes start off, and its catalogue reads do not', () => {
  const startsOff = (ending: string) =>
    knowledgeOf(appNamed('meta_ads'), `ads_catalog_${ending}`).starts_off !== undefined;
  const writes = `create update_catalog product_create update_product delete_product
    create_product_set update_product_set product_set_delete create_product_feed
    update_product_feed create_product_feed_upload_session product_feed_delete create_feed_rule
    product_feed_delete_rule event_source_connect event_source_disconnect`.split(/\s+/);
  expect(writes.filter((ending) => !startsOff(ending))).toEqual([]);
  expect(['get_catalogs', 'search_product', 'event_source_get'].filter(startsOff)).toEqual([]);
});
