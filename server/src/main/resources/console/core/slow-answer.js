import { Problem } from "./api.js";

const LEAST_FRESH_MILLIS = 10_000;
const FRESH_PER_LOAD = 20;
const RETRY_MILLIS = 3000;

/**
 * An answer that costs the server much. The page does not wait for it, and asks again only when what it depends on has
 * changed, or now and then.
 *
 * @template T
 */
export class SlowAnswer {
  /** @type {{subject: string, version: string, staleAt: number, value: T | Problem} | undefined} */
  #known;

  /** @type {{subject: string, version: string, load: () => Promise<T>} | undefined} */
  #wanted;

  #isLoading = false;

  /**
   * @param {string} subject an answer about another is never shown
   * @param {string} version an answer for an earlier one is shown until the new one has come
   * @param {() => Promise<T>} load
   */
  want(subject, version, load) {
    this.#wanted = { subject, version, load };
    void this.#catchUp();
  }

  /**
   * A failure is tried again for as long as it is being shown, since a view of the past is loaded only once.
   *
   * @param {string} subject
   */
  about(subject) {
    const value = this.#known?.subject === subject ? this.#known.value : undefined;
    if (mayPass(value)) {
      void this.#catchUp();
    }
    return value;
  }

  async #catchUp() {
    const wanted = this.#wanted;
    const began = performance.now();
    const known = this.#known;
    const isFresh =
      known && known.subject === wanted?.subject && known.version === wanted.version && began < known.staleAt;
    if (!wanted || isFresh || this.#isLoading) {
      return;
    }
    this.#isLoading = true;
    const value = await wanted
      .load()
      .catch((failure) =>
        failure instanceof Problem ? failure : new Problem(503, { detail: "The server does not answer" }),
      );
    this.#isLoading = false;
    const now = performance.now();
    const staleAt =
      now + (mayPass(value) ? RETRY_MILLIS : Math.max(LEAST_FRESH_MILLIS, FRESH_PER_LOAD * (now - began)));
    this.#known = { subject: wanted.subject, version: wanted.version, staleAt, value };
    dispatchEvent(new Event("answerarrive"));
    await this.#catchUp();
  }
}

/** @param {unknown} answer */
function mayPass(answer) {
  return answer instanceof Problem && answer.mayPass;
}
