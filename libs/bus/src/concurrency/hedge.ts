/**
 * Makes a harmless request again, at doubling intervals, for as long as none has ended. One that
 * went to a dead process then costs `afterMs`, while a slow answer still has its whole time-out.
 */
export function hedged<Result>(afterMs: number, attempt: () => Promise<Result>): Promise<Result> {
  let timer: NodeJS.Timeout;
  const first = new Promise<Result>((resolve, reject) => {
    function launch(waitMs: number): void {
      timer = setTimeout(launch, waitMs, 2 * waitMs);
      attempt().then(resolve, reject);
    }
    launch(afterMs);
  });
  return first.finally(() => clearTimeout(timer));
}
