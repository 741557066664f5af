/** @import { Route } from "./route.js" */

const HOUR = 3600;
const DAY = 24 * HOUR;
const USUAL = { name: "1h", seconds: HOUR };
const LONGEST = { name: "1y", seconds: 365 * DAY };

/** The stretches of time that the charts and the slider can span. Each ends now. */
export const RANGES = [
  { name: "15m", seconds: HOUR / 4 },
  USUAL,
  { name: "6h", seconds: 6 * HOUR },
  { name: "24h", seconds: DAY },
  { name: "7d", seconds: 7 * DAY },
  { name: "30d", seconds: 30 * DAY },
  LONGEST,
];

/**
 * The one that was chosen, or a longer one if that is needed to reach the moment that is shown.
 *
 * @param {Route} route
 * @param {number} now
 */
export function rangeOf(route, now) {
  const chosen = RANGES.find((range) => range.name === route.get("range")) ?? USUAL;
  // The slider's far end slips out of the range as the clock goes on.
  const needed = Math.max(chosen.seconds, (now - (route.at ?? now)) / 1.1);
  return RANGES.find((range) => range.seconds >= needed) ?? LONGEST;
}
