const BISECTIONS = 30;

function logChoose(total: number, some: number): number {
  let sum = 0;
  for (let step = 1; step <= some; step += 1) sum += Math.log((total - some + step) / step);
  return sum;
}

/**
 * The upper end of Robbins's confidence sequence for a proportion (Ann. Math. Statist. 41, 1970):
 * the largest p at which (n + 1) times the binomial probability of what was seen exceeds the risk.
 * Unlike an interval for a fixed n, it holds however often it is looked at.
 */
export function upperBound(wrong: number, total: number, confidence: number): number {
  if (wrong >= total) return 1;
  const floor = Math.log(1 - confidence) - Math.log(total + 1) - logChoose(total, wrong);
  let [low, high] = [wrong / total, 1];
  for (let step = 0; step < BISECTIONS; step += 1) {
    const share = (low + high) / 2;
    if (wrong * Math.log(share) + (total - wrong) * Math.log1p(-share) > floor) low = share;
    else high = share;
  }
  return high;
}
