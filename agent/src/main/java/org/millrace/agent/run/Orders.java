package org.millrace.agent.run;

import org.millrace.agent.spool.Words;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.ListedRun.Goal;
import org.millrace.schemas.run.Notice;

/** What a shepherd should bring about. Orders are state, so repeating them is harmless. */
final class Orders {
    private Orders() {}

    static Words of(ListedRun run, boolean overLimit) {
        Words orders = new Words()
                .add("walltime", run.limits().getOrDefault("walltime", 0L))
                .add("suspension", run.suspension())
                .add("kill_delay", Math.max(0, run.killDelaySeconds()));
        if (overLimit || run.goal() != Goal.RUNNING) {
            orders.add("end", true);
        }
        run.notices()
                .forEach(notice -> orders.add("notice", notice.number() + " " + notice.kind() + " " + text(notice)));
        return orders;
    }

    /** The run's resources may belong to another job by now, so it gets no time to clean up. */
    static Words forUnlistedRun() {
        return new Words().add("end", true).add("kill_delay", 0);
    }

    private static String text(Notice notice) {
        String text = notice.text().replace("\0", "");
        return text.endsWith("\n") ? text : text + "\n";
    }
}
