import { fetch, type Dispatcher } from 'undici';

/** A `fetch` for a library that makes its own requests, so that `dispatcher` can guard them. */
export function fetchThrough(
  dispatcher: Dispatcher,
): (url: string | URL | Request, options?: object) => Promise<Response> {
  // undici's classes and Node's own are alike, though their types differ.
  return (url, options) =>
    fetch(url as string, { ...options, dispatcher }) as unknown as Promise<Response>;
}
