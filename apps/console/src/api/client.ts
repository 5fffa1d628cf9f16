import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { ToolgateClient, ToolgateError, type Problem } from '@toolgate/client';

/** Where Toolgate is, as this browser reaches it, without a last slash. */
export const BASE_URL = document.baseURI.replace(/\/$/, '');
export const BASE_PATH = new URL(document.baseURI).pathname.replace(/\/$/, '');

const OPTIONS = { url: BASE_URL, retries: 1 };

export let client = new ToolgateClient(OPTIONS);

/** For a card in another site's page, to which the browser sends no cookie. */
export function signInWithToken(token: string): void {
  client = new ToolgateClient({ ...OPTIONS, token });
}

export const SESSION_KEY = ['session'];

export function problemOf(error: unknown): Problem {
  if (error instanceof ToolgateError) return error.problem;
  const why = error instanceof Error ? error.message : String(error);
  return new ToolgateError('internal', { why, next_step: 'Reload the page and try again.' })
    .problem;
}

/** A mistake that the console finds before it asks the API. It is shown as the API's are. */
export function formError(why: string, next_step = 'Correct it and try again.'): ToolgateError {
  return new ToolgateError('invalid_request', { why, next_step });
}

/** A session can end at any time. Asking who is signed in then brings back the sign-in form. */
export function noticeSignOut(error: unknown): void {
  if (problemOf(error).code !== 'unauthenticated') return;
  void queries.invalidateQueries({ queryKey: SESSION_KEY });
}

export const queries = new QueryClient({
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({ onError: noticeSignOut }),
  defaultOptions: {
    // Toolgate may be on this machine, so being offline is no reason to hold a request back.
    queries: { retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});
