// All that decides what is shown is in the address's fragment, so every view can be bookmarked and Back works.

/** @typedef {Record<string, string | number | undefined>} Changes */

/** These go along from one page to the next. */
const SHARED = ["at", "range"];

/** The last second of the year 9999. */
const LATEST = 253_402_300_799;

export class Route {
  /** @param {string} fragment such as `#/jobs/7.head?at=1798214400` */
  constructor(fragment) {
    const [path = "", query = ""] = fragment.replace(/^#\/?/, "").split("?");
    const [page = "", id = ""] = path.split("/");
    this.page = page || "overview";
    this.id = decoded(id);
    this.parameters = new URLSearchParams(query);
    const at = this.get("at");
    /** The past moment that is shown. Undefined when live. */
    this.at = /^\d+$/.test(at) ? Math.min(Number(at), LATEST) : undefined;
  }

  /** @param {string} name */
  get(name) {
    return this.parameters.get(name) ?? "";
  }

  /**
   * The address of this page with some parameters changed. An empty value removes one.
   *
   * @param {Changes} changes
   */
  with(changes) {
    return address(this.page, this.id, { ...Object.fromEntries(this.parameters), ...changes });
  }

  /**
   * The address of another page, at the same moment.
   *
   * @param {string} page
   * @param {string} [id]
   * @param {Changes} [parameters]
   */
  to(page, id = "", parameters = {}) {
    return address(page, id, { ...Object.fromEntries(SHARED.map((name) => [name, this.get(name)])), ...parameters });
  }
}

/**
 * @param {string} page
 * @param {string} id
 * @param {Changes} parameters
 */
function address(page, id, parameters) {
  const query = new URLSearchParams(
    Object.entries(parameters)
      .map(([name, value]) => [name, String(value ?? "")])
      .filter(([, value]) => value !== ""),
  );
  return `#/${page}${id && "/"}${encodeURIComponent(id)}${query.size ? "?" : ""}${query}`;
}

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function currentRoute() {
  return new Route(location.hash);
}

/**
 * Changes the present page without adding to the browser's history, as typing and dragging should.
 *
 * @param {Changes} changes
 */
export function adjust(changes) {
  location.replace(currentRoute().with(changes));
}
