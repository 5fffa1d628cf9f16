import { DEPLOYMENT } from '@toolgate/contracts/primitives';
import {
  getOffers,
  OFFERS,
  OFFERS_ID,
  setOffers,
  WORKSPACES,
  type Offers,
} from '@toolgate/contracts/workspace';
import type { Change, RecordReader, ServiceContext } from '@toolgate/service';
import { requireDistinctOffers, requireStillOffered } from '../rules/references';

export async function readOffers(reader: RecordReader): Promise<Offers> {
  return (await reader.get(OFFERS, DEPLOYMENT, OFFERS_ID)) ?? { plans: [], modules: [] };
}

/** `spared` is a workspace whose plan the same change sets, and checks. */
export async function writeOffers(change: Change, offers: Offers, spared?: string): Promise<void> {
  requireDistinctOffers(offers);
  const workspaces = (await change.stored.listEverywhere(WORKSPACES)).map(({ value }) => value);
  const others = workspaces.filter(({ id }) => id !== spared);
  requireStillOffered(others, offers);
  await change.set(OFFERS, { workspace: DEPLOYMENT, id: OFFERS_ID }, offers);
}

export function serveOffers({ serve, records }: ServiceContext): void {
  serve(getOffers, () => readOffers(records));

  serve(setOffers, async (offers, caller) => {
    await records.change(caller, (change) => writeOffers(change, offers));
    return offers;
  });
}
