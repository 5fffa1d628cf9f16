/** Stops waiting after `delayMs`, and then answers with nothing. The work itself goes on. */
export async function waitAtMost<Result>(
  delayMs: number,
  work: Result | Promise<Result>,
): Promise<Result | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const timeUp = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), delayMs);
  });
  try {
    return await Promise.race([work, timeUp]);
  } finally {
    clearTimeout(timer);
  }
}
