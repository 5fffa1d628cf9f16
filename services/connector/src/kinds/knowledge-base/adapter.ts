import { CONNECTIONS, type SetupOf } from '@toolgate/contracts/connector';
import { z } from 'zod';
import {
  eachMinuteAndOnDemand,
  fixedTool,
  fixedUpstream,
  READS,
  rejected,
  type Adapter,
  type FixedTool,
} from '../../adapter';
import { pruneRestoredDocuments } from './prune-restored-data';
import { serveDocuments } from './operations';
import { search } from './search';
import {
  DOCUMENT_SETS,
  documentsIn,
  eraseOrphanDocuments,
  type Documents,
  type DocumentSet,
} from './store';
import { countPages, pageIn } from './text';

function toolsOver(
  documents: Documents,
  documentSetNow: () => Promise<DocumentSet | undefined>,
): FixedTool[] {
  return [
    fixedTool({
      name: 'search',
      description:
        'Search the company’s own documents by keywords, best match first. ' +
        'Each result has a snippet, and the page to read for the rest.',
      input: z.strictObject({
        query: z.string().min(1).max(500).describe('The first 16 different words count.'),
        limit: z.int().min(1).max(20).default(5),
      }),
      classification: READS,
      async run(input) {
        const set = await documentSetNow();
        return set ? search(documents, set, input) : { matches: 0, results: [] };
      },
    }),
    fixedTool({
      name: 'read',
      description: 'Read one page of a document that a search found.',
      input: z.strictObject({
        document_id: z.string().min(1).max(64),
        page: z.int().min(1).default(1),
      }),
      classification: READS,
      async run({ document_id, page }) {
        const set = await documentSetNow();
        const document = set && (await documents.findOne({ shelf: set.id, document_id }));
        if (!document) throw rejected(`There is no document "${document_id}". Search for its id.`);
        const { title, text, updated_at } = document;
        const pages = countPages(text);
        if (page > pages) throw rejected(`The last page of "${document_id}" is ${pages}.`);
        return { document_id, title, updated_at, page, pages, text: pageIn(text, page) };
      },
    }),
  ];
}

/** Everything is in MongoDB, so each replica answers alike. */
export const knowledgeBaseAdapter: Adapter<SetupOf<'knowledge_base'>> = {
  describe: () => ({ worker_group: 'shared', host: 'Toolgate', badge: 'official' }),

  async open(_, { database, records, place }) {
    const documentSetNow = (): Promise<DocumentSet | undefined> =>
      records.get(DOCUMENT_SETS, place.workspace, place.id);
    return fixedUpstream(toolsOver(await documentsIn(database), documentSetNow));
  },

  async start(context) {
    serveDocuments(context, await documentsIn(context.database));
    const erase = eachMinuteAndOnDemand(context, 'Erasing will be tried again', () =>
      eraseOrphanDocuments(context),
    );
    context.models.watch(CONNECTIONS, erase);
  },

  storage: {
    owns: [DOCUMENT_SETS],
    onRemoved: (change, place) => change.set(DOCUMENT_SETS, place, undefined),
    pruneRestoredData: { reads: ['documents'], run: pruneRestoredDocuments },
  },
};
