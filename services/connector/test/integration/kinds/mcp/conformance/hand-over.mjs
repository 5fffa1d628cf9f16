// The suite starts a process for each scenario. This one only hands the scenario to the test, which
// has the connector's code loaded already.
import { get } from 'node:http';
import { URLSearchParams } from 'node:url';

const [driver, url] = process.argv.slice(2);
const { MCP_CONFORMANCE_SCENARIO: name, MCP_CONFORMANCE_CONTEXT: context = '{}' } = process.env;
const query = new URLSearchParams({ url, name, context });
get(`${driver}?${query}`, ({ statusCode }) => {
  process.exit(statusCode === 200 ? 0 : 1);
});
