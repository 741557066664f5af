import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";
import { Problem } from "../../main/resources/console/core/api.js";
import { SlowAnswer } from "../../main/resources/console/core/slow-answer.js";

globalThis.dispatchEvent = () => true;

/** What a page that was loaded once shows a minute later, if its first request failed with this status. */
async function shownAfter(context, status) {
  let now = 0;
  let requests = 0;
  context.mock.method(performance, "now", () => now);
  const answer = new SlowAnswer();
  answer.want("7", "then", async () => {
    if (requests++ === 0) {
      throw new Problem(status, { detail: "refused" });
    }
    return "because";
  });
  await settled();
  assert.equal(answer.about("7").status, status);
  assert.equal(requests, 1);
  now += 60_000;
  answer.about("7");
  await settled();
  return answer.about("7");
}

test("a failure that may pass is tried again while it is shown", async (context) => {
  assert.equal(await shownAfter(context, 503), "because");
});

test("a refusal is not", async (context) => {
  assert.equal((await shownAfter(context, 410)).message, "refused");
});
