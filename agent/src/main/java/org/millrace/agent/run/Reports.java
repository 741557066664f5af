package org.millrace.agent.run;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.millrace.schemas.run.ListedRun;
import org.millrace.schemas.run.RunEnd;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;

/** What the server must learn about one run. A report is repeated until the list shows that it was stored. */
final class Reports {
    private static final long REPEAT_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final ServerLink server;
    private final RunId run;
    private @Nullable RunEnd end;
    private boolean ready;
    private boolean gathering;
    private int noticesDone;
    private int suspension;
    private Usage usageAtStop = Usage.NONE;
    private long dueNanos = System.nanoTime();

    Reports(ServerLink server, RunId run) {
        this.server = server;
        this.run = run;
    }

    void setEnd(RunEnd newEnd) {
        end = newEnd;
        makeDue();
    }

    /** Its shepherd takes tasks. */
    void setReady() {
        ready = true;
        makeDue();
    }

    /** Whether it waits for its other hosts to join. */
    void setGathering(boolean waits) {
        gathering = waits;
        makeDue();
    }

    void setNoticesDone(int through) {
        if (through > noticesDone) {
            noticesDone = through;
            makeDue();
        }
    }

    /** @param number of the suspension that the run stands still for, or 0 */
    void setStopped(int number, Usage usage) {
        if (number != suspension) {
            suspension = number;
            usageAtStop = usage;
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
        boolean newlyStopped = new ListedRun.Stop(suspension, false).equals(listed.stop());
        boolean newlyReady = ready && listed.isSister() && !listed.isReady();
        if (!(ended != null || unconfirmed || newlyStopped || newlyReady || gathering)
                || System.nanoTime() - dueNanos < 0) {
            return;
        }
        dueNanos = System.nanoTime() + REPEAT_NANOS;
        if (gathering) {
            server.report(connection -> connection.gather(run));
        }
        if (newlyReady) {
            server.report(connection -> connection.ready(run));
        }
        if (unconfirmed) {
            server.report(connection -> connection.noticesDelivered(run, noticesDone));
        }
        if (newlyStopped) {
            server.report(connection -> connection.stopped(run, suspension, usageAtStop));
        }
        if (ended != null) {
            server.report(connection -> connection.ended(ended.using(asReported(ended.usage(), listed))));
        }
    }

    static Usage asReported(Usage usage, @Nullable ListedRun listed) {
        return listed != null && listed.isSister() ? usage.ofSister() : usage;
    }
}
