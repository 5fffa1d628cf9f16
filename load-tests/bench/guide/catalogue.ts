import type { JsonObject } from '@toolgate/contracts/json';

const VERBS = ['get', 'list', 'search', 'create', 'update'];
const NOUNS = ['invoice', 'customer', 'order', 'ticket', 'product', 'payment', 'contact', 'report'];

/** Definitions of about 500 bytes, many of which share their words, as a real API's do. */
export function madeUpTools(count: number): JsonObject[] {
  return Array.from({ length: count }, (_, index) => {
    const [verb, noun] = [VERBS[index % VERBS.length], NOUNS[index % NOUNS.length]];
    return {
      name: `${verb}_${noun}_${index}`,
      description:
        `Use it to ${verb} a ${noun} in ledger ${index}. It takes the id of the ${noun}, ` +
        'and answers with the fields that the account may see, newest first.',
      inputSchema: {
        type: 'object',
        properties: {
          id: { type: 'string', description: `The id of the ${noun}.` },
          limit: { type: 'integer', minimum: 1, maximum: 100, description: 'How many to give.' },
          since: { type: 'string', format: 'date', description: 'Only those from this day on.' },
        },
        required: ['id'],
      },
    };
  });
}
