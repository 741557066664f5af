import assert from "node:assert/strict";
import { test } from "node:test";
import { attributeRows, duration, size } from "../../main/resources/console/core/format.js";
import { worthDrawing } from "../../main/resources/console/core/load.js";
import { jobsOn, jobState, nodeState, short, vnodesOf } from "../../main/resources/console/core/pbs.js";
import { rangeOf } from "../../main/resources/console/core/ranges.js";
import { Route } from "../../main/resources/console/core/route.js";
import { searchParameters } from "../../main/resources/console/core/search.js";

test("a search is split into words and conditions", () => {
  assert.deepEqual(searchParameters(" fit  ncpus>=4 ada queue=gpu constructor=1 "), {
    search: "fit ada",
    where: ["Resource_List.ncpus>=4", "queue=gpu", "constructor=1"],
  });
  assert.deepEqual(searchParameters(""), { search: undefined, where: [] });
});

test("any id and search survive the address", () => {
  for (const text of ["7[2].head", "a/b?c#d&e=f", "100% é", "<b>"]) {
    const route = new Route(new Route("").to("jobs", text, { q: text }));
    assert.deepEqual([route.page, route.id, route.get("q")], ["jobs", text, text]);
  }
});

test("only the moment and the range go along to another page", () => {
  const route = new Route("#/jobs?q=fit&at=100&range=6h");
  assert.equal(route.to("nodes"), "#/nodes?at=100&range=6h");
  assert.equal(route.with({ at: "" }), "#/jobs?q=fit&range=6h");
});

test("a damaged address still names a page", () => {
  const route = new Route("#/jobs/%zz?at=soon");
  assert.deepEqual([route.page, route.id, route.at], ["jobs", "%zz", undefined]);
  assert.equal(new Date(new Route(`#/?at=${"9".repeat(30)}`).at * 1000).getUTCFullYear(), 9999);
});

test("the range grows to reach the moment", () => {
  const now = 1_000_000;
  assert.equal(rangeOf(new Route("#/?range=15m"), now).name, "15m");
  assert.equal(rangeOf(new Route(`#/?at=${now - 3610}`), now).name, "1h");
  assert.equal(rangeOf(new Route(`#/?at=${now - 100_000}`), now).name, "7d");
});

test("amounts are put into words", () => {
  assert.deepEqual([0, 59, 61, 3600, 90_000].map(duration), ["0s", "59s", "1m 01s", "1h 00m", "1d 01h"]);
  assert.deepEqual(
    [0, 1023, 2 ** 33].map((bytes) => size(bytes).split(" ")[1]),
    ["b", "b", "gb"],
  );
  assert.deepEqual(attributeRows({ Resource_List: { mem: 2 ** 30, ncpus: 2 }, list: ["a", "b"] }), [
    ["Resource_List.mem", "1 gb"],
    ["Resource_List.ncpus", "2"],
    ["list", "a, b"],
  ]);
});

test("PBS's texts are taken apart", () => {
  assert.deepEqual(vnodesOf("(n1:ncpus=2+n1[0]:mem=1gb)+(n2)+(n1:ncpus=1)"), ["n1", "n1[0]", "n2"]);
  assert.deepEqual(jobsOn({ jobs: "7.head/0, 7.head/1, 8[2].head/2" }), ["7.head", "8[2].head"]);
  assert.deepEqual(["7.head.site", "8[].head", "a.b@head"].map(short), ["7", "8[]", "a.b"]);
});

test("the state that matters most is shown", () => {
  assert.equal(nodeState({ state: ["down", "offline", "job-busy"] }).label, "Down");
  assert.equal(nodeState({ state: "free", resources_assigned: { ncpus: 1 } }).label, "In use");
  assert.equal(jobState({ job_state: "F", substate: 93 }).label, "Failed");
});

test("a chart begins when the cluster did, and has no line for an unused default partition", () => {
  const partition = (name, since) => ({
    partition: name,
    levels: { running: since < 100 ? 1 : 0 },
    means: { running: Array.from({ length: 100 }, (_, step) => (step >= since ? 1 : 0)) },
  });
  const load = worthDrawing({ start: 0, step: 5, items: [partition("pbs-default", 100), partition("gpu", 41)] });
  assert.equal(load.start, 200);
  assert.deepEqual(
    load.items.map((item) => [item.partition, item.means.running.length]),
    [["gpu", 60]],
  );
  assert.equal(worthDrawing({ start: 0, step: 5, items: [partition("pbs-default", 100)] }).items.length, 1);
});
