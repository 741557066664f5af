export const NONE = "–";

const WHOLE = new Intl.NumberFormat(undefined, { maximumFractionDigits: 0 });
const ROUGH = new Intl.NumberFormat(undefined, { maximumFractionDigits: 1 });
const COMPACT = new Intl.NumberFormat(undefined, { notation: "compact", maximumFractionDigits: 1 });
const SIZE_UNITS = ["b", "kb", "mb", "gb", "tb", "pb"];

/** @param {number | undefined} number */
export function count(number) {
  return number === undefined ? NONE : WHOLE.format(number);
}

/** @param {number} number */
export function mean(number) {
  return (number < 100 ? ROUGH : WHOLE).format(number);
}

/** @param {number} number */
export function compact(number) {
  return COMPACT.format(number);
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  return whole > 0 ? `${Math.round((100 * part) / whole)}%` : NONE;
}

/**
 * In PBS's units.
 *
 * @param {number | undefined} bytes
 */
export function size(bytes) {
  if (bytes === undefined) {
    return NONE;
  }
  const power = Math.min(SIZE_UNITS.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${ROUGH.format(bytes / 1024 ** power)} ${SIZE_UNITS[power]}`;
}

/**
 * To two units, as in `3h 05m`.
 *
 * @param {number | undefined} seconds
 */
export function duration(seconds) {
  if (seconds === undefined) {
    return NONE;
  }
  const whole = Math.max(0, Math.floor(seconds));
  const minutes = Math.floor(whole / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 24) {
    return `${Math.floor(hours / 24)}d ${padded(hours % 24)}h`;
  }
  if (hours > 0) {
    return `${hours}h ${padded(minutes % 60)}m`;
  }
  return minutes > 0 ? `${minutes}m ${padded(whole % 60)}s` : `${whole}s`;
}

/**
 * In the browser's zone, as in `2030-12-25 15:30:00`.
 *
 * @param {number} seconds
 */
export function dateTime(seconds) {
  const local = new Date(seconds * 1000);
  const date = [local.getFullYear(), local.getMonth() + 1, local.getDate()].map(padded).join("-");
  return `${date} ${[local.getHours(), local.getMinutes(), local.getSeconds()].map(padded).join(":")}`;
}

/**
 * Without the date if that is the same as at `now`.
 *
 * @param {number} seconds
 * @param {number} now
 */
export function time(seconds, now) {
  return dateTime(seconds).replace(dateTime(now).slice(0, -8), "");
}

/** @param {number} number */
function padded(number) {
  return String(number).padStart(2, "0");
}

const SIZES = /(^|\.)(p?v?mem|file)$/;
const DURATIONS = /(^|\.)((soft_|min_|max_)?walltime|p?cput|eligible_time)$/;
const MOMENTS = /^([cmqes]time|obittime|history_timestamp|Execution_Time|estimated\.start_time|last_\w+_time)$/;

/**
 * Every attribute of an object, and every part of one, with its value in words.
 *
 * @param {object} attributes
 * @param {string} [prefix]
 * @returns {[string, string][]}
 */
export function attributeRows(attributes, prefix = "") {
  return Object.entries(attributes).flatMap(([name, value]) =>
    typeof value === "object" && !Array.isArray(value)
      ? attributeRows(value, `${name}.`)
      : [[prefix + name, attributeText(prefix + name, value)]],
  );
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function attributeText(name, value) {
  if (typeof value !== "number") {
    return [value].flat().join(", ");
  }
  if (SIZES.test(name)) {
    return size(value);
  }
  if (DURATIONS.test(name)) {
    return duration(value);
  }
  return MOMENTS.test(name) ? dateTime(value) : String(value);
}
