/** @import { Scene, View } from "./core/types.js" */
import { hasToken, Problem, signIn, signOut } from "./core/api.js";
import { Feed } from "./core/feed.js";
import { render } from "./core/lit.js";
import { currentRoute } from "./core/route.js";
import { applyTheme } from "./core/theme.js";
import { frame, gate } from "./parts/frame.js";
import { listenForKeys } from "./parts/keys.js";
import { attempt } from "./parts/toast.js";
import { loadJob } from "./views/job.js";
import { loadJobs } from "./views/jobs.js";
import { loadNodes } from "./views/nodes.js";
import { loadOverview } from "./views/overview.js";

const feed = new Feed(loadView, draw);
let signInFailure = "";
let drawnPage = "";

/**
 * @param {Scene} scene
 * @returns {Promise<View>}
 */
function loadView(scene) {
  switch (scene.route.page) {
    case "overview":
      return loadOverview(scene);
    case "nodes":
      return loadNodes(scene);
    case "jobs":
      return scene.route.id ? loadJob(scene) : loadJobs(scene);
    default:
      throw new Problem(404, { detail: "The console has no such page" });
  }
}

function draw() {
  const { session, shown } = feed;
  if (!session || !hasToken()) {
    document.title = "Millrace";
    const refusal = shown?.view instanceof Problem ? shown.view.message : "";
    render(gate(hasToken(), signInFailure || refusal || feed.outage), document.body);
    return;
  }
  signInFailure = "";
  const title = shown && "title" in shown.view ? shown.view.title : "";
  document.title = [title, session.server, "Millrace"].filter(Boolean).join(" · ");
  const leave = () => attempt("", signOut);
  render(frame(currentRoute(), session, feed, leave), document.body);
  const page = shown ? `${shown.route.page}/${shown.route.page === "jobs" ? shown.route.id : ""}` : "";
  if (page !== drawnPage && drawnPage) {
    enterPage();
  }
  drawnPage = page;
}

/** Does what loading a new document would. */
function enterPage() {
  scrollTo(0, 0);
  const wanted = document.getElementById(currentRoute().get("focus"));
  (wanted ?? document.querySelector("main"))?.focus({ preventScroll: !wanted });
}

async function followAddress() {
  const token = /^#sign-in=([\w-]*)/.exec(location.hash)?.[1];
  if (token !== undefined) {
    history.replaceState(null, "", "#/overview");
    await signIn(token).catch((failure) => {
      const isSpent = failure instanceof Problem && failure.status < 500;
      signInFailure = isSpent ? "This link has been used, or has expired." : "The server does not answer.";
    });
  }
  draw();
  await feed.refresh();
}

applyTheme();
listenForKeys(() => feed.session);
addEventListener("hashchange", followAddress);
addEventListener("answerarrive", draw);
addEventListener("clusterchange", () => feed.refresh());
// Another tab has signed in or out, or chosen a theme.
addEventListener("storage", () => {
  applyTheme();
  void feed.refresh();
});
document.addEventListener("visibilitychange", () => document.hidden || feed.refresh());
await followAddress();
