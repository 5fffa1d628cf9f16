export interface FetchRequest {
  method?: string;
  headers: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

export interface FetchResponse extends Pick<Response, 'status' | 'ok' | 'body' | 'text'> {
  headers: Pick<Headers, 'get'>;
}

/** As much of `fetch` as the client uses. It must follow no redirect. */
export type Fetch = (url: string, request: FetchRequest) => Promise<FetchResponse>;

export const standardFetch: Fetch = (url, request) =>
  fetch(url, { ...request, redirect: 'manual' });
