import { appNamed } from '@toolgate/catalogue';
import { countCalls } from '@toolgate/contracts/audit';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { pageThrough } from '@toolgate/contracts/operation';
import { findLock, getApp, listApps, requestConsent } from '@toolgate/contracts/policy';
import { PEOPLE } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import type { Rulebook } from '../rulebook/rulebook';
import { serveDocumentAccess } from './document-access';
import { AppCards, type Card } from './views';

/** First what teams need, then what is connected, and each of those by id. */
function placeOf({ teams, connected, id }: Card): string {
  return `${Number(teams.length === 0)}${Number(!connected)}${id}`;
}

export function serveApps(context: ServiceContext, rulebook: Rulebook): void {
  const { ask, models, records, serve } = context;

  serveDocumentAccess(context, rulebook);

  serve(listApps, async (paging, caller) => {
    const counts = (await ask(countCalls, caller, {})).items;
    const callsOf = new Map(counts.map(({ connection, ...calls }) => [connection, calls]));
    const cards = new AppCards(models, rulebook.of(caller.workspace), caller, Date.now());
    const page = pageThrough(cards.all(), paging, placeOf);
    const items = page.items.map((card) => ({
      ...card,
      calls: (card.connected && callsOf.get(card.id)) || { today: 0, last_7_days: 0 },
    }));
    return { ...page, items };
  });

  serve(getApp, ({ id }) => found(appNamed(id), `app "${id}" in the catalogue`));

  serve(findLock, ({ requires }, { workspace }) => ({
    locked: rulebook.of(workspace).planLockReasonFor(requires),
  }));

  serve(requestConsent, async ({ id }, caller) => {
    const { workspace } = caller;
    if (rulebook.of(workspace).policyOf(id).allow_personal_data) {
      const why = `Personal data is already allowed for ${id}.`;
      throw new ToolgateError('conflict', { why, next_step: 'Nothing more is needed.' });
    }
    const who = models.get(PEOPLE, workspace, caller.id)?.name ?? caller.id;
    const notice = {
      title: `${who} asks you to allow personal data for ${id}`,
      text:
        'Until an owner does, its calls with an e-mail address or phone number are refused. First ' +
        'check that the vendor’s terms and data processing agreement cover it, and that the data ' +
        'may be stored abroad.',
    };
    await records.change(caller, async (change) =>
      change.note(workspace, { action: 'personal_data.requested', target: id, notice }),
    );
    return {};
  });
}
