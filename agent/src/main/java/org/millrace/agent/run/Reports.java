package org.millrace.agent.run;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;

/** What the server must learn about one run. A report is repeated until the list shows that it was stored. */
final class Reports {
    private static final long REPEAT_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final ServerLink server;
    private final RunId run;
    private @Nullable RunEnd end;
    private int noticesDone;
    private long dueNanos = System.nanoTime();

    Reports(ServerLink server, RunId run) {
        this.server = server;
        this.run = run;
    }

    void setEnd(RunEnd newEnd) {
        end = newEnd;
        makeDue();
    }

    void setNoticesDone(int through) {
        if (through > noticesDone) {
            noticesDone = through;
            makeDue();
        }
    }

    void makeDue() {
        dueNanos = System.nanoTime();
    }

    void sendWhatIsDue(ListedRun listed) {
        RunEnd ended = end;
        boolean unconfirmed =
                !listed.notices().isEmpty() && listed.notices().get(0).number() <= noticesDone;
        if ((ended == null && !unconfirmed) || System.nanoTime() - dueNanos < 0) {
            return;
        }
        dueNanos = System.nanoTime() + REPEAT_NANOS;
        if (unconfirmed) {
            server.report(connection -> connection.noticesDelivered(run, noticesDone));
        }
        if (ended != null) {
            server.report(connection -> connection.ended(ended));
        }
    }
}
