import { ToolgateError } from '@toolgate/contracts/errors';
import type { Guide, GuidePage, PageEntry } from '@toolgate/contracts/guide-generator';
import { instructionsFor } from '../instructions';
import { pageOfJob } from '../jobs/job';
import { JOBS } from '../jobs/table';
import { blocks, bullets, code, section } from '../text/markdown';
import type { View } from '../view/view';
import { pageOfApp } from './app';
import { ERRORS_PAGE } from './errors';
import { GETTING_STARTED } from './getting-started';
import { LIMITS } from './limits';
import type { Page } from './page';
import { WORKFLOWS } from './workflows';

const CONTENTS: Page = {
  id: 'contents',
  title: 'Your Guide',
  about: 'The list of pages and ready jobs.',
  write(view) {
    const all = everyPage(view);
    const listOf = (wanted: PageEntry['kind']): string =>
      bullets(
        all
          .filter(({ kind }) => kind === wanted)
          .map(({ id, title, about }) => `${code(id)}: **${title}.** ${about}`),
      );
    return blocks(
      'Give `core_guide` one of these ids as `page`. Read `getting-started` first.',
      section('Pages', listOf('page')),
      section('Apps', listOf('app')),
      section('Ready jobs', listOf('job')),
    );
  },
};

/** The pages that every agent has. */
const PAGES: Page[] = [CONTENTS, GETTING_STARTED, LIMITS, WORKFLOWS, ERRORS_PAGE];

function everyPage(view: View): (Page & PageEntry)[] {
  const jobs = JOBS.flatMap((job) => pageOfJob(job, view) ?? []);
  return [
    ...PAGES.map((page) => ({ ...page, kind: 'page' as const })),
    ...view.apps.map((app) => ({ ...pageOfApp(app), kind: 'app' as const })),
    ...jobs.map((page) => ({ ...page, kind: 'job' as const })),
  ];
}

export function guideFor(view: View): Guide {
  const pages = everyPage(view).map(({ write, ...entry }) => entry);
  return { instructions: instructionsFor(view), pages };
}

export function readPage(view: View, id: string): GuidePage {
  const page = everyPage(view).find((each) => each.id === id);
  if (page === undefined) {
    throw new ToolgateError('not_found', {
      why: 'This guide has no such page. A ready job is there only if the agent has its tools.',
      next_step: 'Read the page "contents" for the ids.',
    });
  }
  const { write, ...entry } = page;
  return { ...entry, markdown: `${blocks(`# ${entry.title}`, write(view))}\n` };
}
