import { z } from 'zod';
import { fixedTool, READS, type FixedTool } from '../../adapter';
import type { SapClient } from './client';
import { dialectOf, keyPredicate, SERVICE_ROOT } from './odata';
import { ACCOUNTING_ITEMS, BUSINESS_PARTNERS, SALES_ORDERS } from './tenant';

const Identifier = z.string().regex(/^[A-Za-z_]\w{0,127}$/);
const FieldPaths = z.array(z.string().regex(/^[\w/]{1,300}$/)).max(200);
const KeyValue = z.string().max(500);

const Service = z
  .string()
  .max(300)
  .regex(SERVICE_ROOT)
  .describe(
    `The root path of an OData V2 or V4 service, such as ${BUSINESS_PARTNERS}, ${SALES_ORDERS} or ${ACCOUNTING_ITEMS}.`,
  );

const Selection = z.strictObject({
  service: Service,
  entity_set: Identifier.describe('Such as A_BusinessPartner or A_SalesOrder.'),
  select: FieldPaths.optional().describe('The fields to return. All if absent.'),
  expand: FieldPaths.optional().describe('Related records to include, such as to_Item.'),
});

const Search = Selection.extend({
  filter: z
    .string()
    .max(4000)
    .optional()
    .describe(
      "An OData $filter, such as SoldToParty eq '1001'. A date is datetime'2026-01-15T00:00:00' in V2 and 2026-01-15 in V4.",
    ),
  order_by: z.string().max(500).optional().describe('Such as: SalesOrder desc. Give it to page.'),
  limit: z.int().min(1).max(1000).default(50),
  skip: z.int().min(0).default(0).describe('The `next_skip` of the page before.'),
  with_total: z.boolean().default(false).describe('Also count all that match, which is slower.'),
});

export function sapTools(client: SapClient): FixedTool[] {
  return [
    fixedTool({
      name: 'list_entity_sets',
      description: 'List the entity sets (tables) of an OData service.',
      input: z.strictObject({ service: Service }),
      classification: READS,
      run: async ({ service }, call) => ({ entity_sets: await client.entitySets(service, call) }),
    }),
    fixedTool({
      name: 'query_entities',
      description:
        'Read a page of an entity set, such as sales orders or journal items. To learn its fields, ask for one row.',
      input: Search,
      classification: READS,
      async run({ service, entity_set, limit, skip, ...search }, call) {
        const dialect = dialectOf(service);
        const query = {
          $select: search.select,
          $expand: search.expand,
          $filter: search.filter,
          $orderby: search.order_by,
          // One row more shows whether there is a next page.
          $top: limit + 1,
          $skip: skip,
          ...(search.with_total && dialect.countOption),
        };
        const answer = await client.read({ service, entitySet: entity_set }, query, call);
        const { rows, total, isCut } = dialect.rows(answer);
        const page = rows.slice(0, limit);
        const hasMore = page.length > 0 && (isCut || rows.length > limit);
        return { rows: page, total, next_skip: hasMore ? skip + page.length : null };
      },
    }),
    fixedTool({
      name: 'get_entity',
      description:
        'Read one record by its key. If a key field is not text, filter on it with query_entities.',
      input: Selection.extend({
        key: z
          .union([KeyValue, z.record(Identifier, KeyValue)])
          .describe('Such as "1001", or {"SalesOrder": "1001", "SalesOrderItem": "10"}.'),
      }),
      classification: READS,
      async run({ service, entity_set, key, select, expand }, call) {
        const target = { service, entitySet: entity_set, key: keyPredicate(key) };
        const answer = await client.read(target, { $select: select, $expand: expand }, call);
        return dialectOf(service).entity(answer);
      },
    }),
  ];
}
