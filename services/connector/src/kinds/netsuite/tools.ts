import type { JsonObject } from '@toolgate/contracts/json';
import { z } from 'zod';
import { fixedTool, READS, type FixedTool } from '../../adapter';
import type { Query } from '../shared/vendor';
import type { NetSuiteClient, NetSuitePage } from './client';
import { asReadOnlyQuery } from './suiteql';

const RecordType = z
  .string()
  .regex(/^[A-Za-z]\w{0,99}$/)
  .describe('Such as customer, vendor, invoice, salesOrder or customrecord_x.');

const Paging = z.strictObject({
  page: z.int().min(1).max(1000).default(1).describe('The `next_page` of the page before.'),
  page_size: z.int().min(1).max(1000).default(100).describe('Keep it the same from page to page.'),
});
type Paging = z.infer<typeof Paging>;

/** NetSuite takes only an offset that is a multiple of the limit. */
function rangeOf({ page, page_size }: Paging): Query {
  return { limit: page_size, offset: (page - 1) * page_size };
}

function withoutLinks({ links, ...fields }: JsonObject): JsonObject {
  return fields;
}

function shown({ items, hasMore, totalResults }: NetSuitePage, { page }: Paging): JsonObject {
  const rows = items.map(withoutLinks);
  return { rows, total: totalResults, next_page: hasMore ? page + 1 : null };
}

export function netSuiteTools(client: NetSuiteClient): FixedTool[] {
  return [
    fixedTool({
      name: 'run_suiteql',
      description:
        'Run one SuiteQL SELECT, in Oracle’s SQL dialect, over tables such as customer, vendor, item, transaction and transactionline. Add ORDER BY for stable pages. A row leaves out its null columns.',
      input: Paging.extend({ query: z.string().min(1).max(100_000) }),
      classification: READS,
      async run({ query, ...paging }, call) {
        return shown(await client.query(asReadOnlyQuery(query), rangeOf(paging), call), paging);
      },
    }),
    fixedTool({
      name: 'find_records',
      description:
        'List the ids of the records of one type. Read one with get_record, or use run_suiteql for the fields of many.',
      input: Paging.extend({
        type: RecordType,
        filter: z.string().max(2000).optional().describe('Such as: companyName START_WITH "Acme"'),
      }),
      classification: READS,
      async run({ type, filter, ...paging }, call) {
        const query = { q: filter, ...rangeOf(paging) };
        return shown(await client.records<NetSuitePage>(type, query, call), paging);
      },
    }),
    fixedTool({
      name: 'get_record',
      description: 'Read one record by its type and id.',
      input: z.strictObject({
        type: RecordType,
        id: z
          .string()
          .regex(/^(-?\d{1,20}|eid:[\w-]{1,255})$/)
          .describe('Its internal id, or eid: and its external id.'),
        fields: z.array(z.string().regex(/^\w+$/)).max(200).optional().describe('All if absent.'),
        with_lines: z.boolean().optional().describe('Include sublists, such as an order’s lines.'),
      }),
      classification: READS,
      async run({ type, id, fields, with_lines }, call) {
        const query = { fields, expandSubResources: with_lines };
        return withoutLinks(await client.records<JsonObject>(`${type}/${id}`, query, call));
      },
    }),
  ];
}
