package org.millrace.scheduler.backlog;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.millrace.owner.table.Key;
import org.millrace.owner.table.Store;
import org.millrace.owner.table.Table;
import org.millrace.schemas.envelope.Row;
import org.millrace.schemas.scheduler.SchedulerRow.ReviewDue;
import org.millrace.schemas.scheduler.SchedulerRow.ReviewUnderWay;
import org.millrace.schemas.scheduler.SchedulerRow.UnfinishedPass;
import org.millrace.schemas.scheduler.Turn;

/** The work on the backlog that is left for later steps. It is stored, so a restart changes no decision. */
public final class Agenda {
    private final Table<UnfinishedPass> passRow;
    private final Table<ReviewDue> dueRow;
    private final Table<ReviewUnderWay> reviewRow;
    private boolean passUnfinished;
    private @Nullable ReviewDue due;
    private @Nullable ReviewUnderWay review;

    public Agenda(Store store) {
        passRow = new Table<>(store, "unfinished-pass", UnfinishedPass.class);
        dueRow = new Table<>(store, "review-due", ReviewDue.class);
        reviewRow = new Table<>(store, "review", ReviewUnderWay.class);
        passUnfinished = passRow.get(Key.ALL).isPresent();
        due = dueRow.get(Key.ALL).orElse(null);
        review = reviewRow.get(Key.ALL).orElse(null);
    }

    /** If not, every waiting class has been tried since it last had a new chance. */
    public boolean isPassUnfinished() {
        return passUnfinished;
    }

    public boolean isReviewScheduled() {
        return due != null;
    }

    /** Where the review under way has got to. */
    public @Nullable Turn reviewedThrough() {
        return review == null ? null : review.through();
    }

    public Optional<Instant> nextReview() {
        return review != null
                ? Optional.of(review.since())
                : Optional.ofNullable(due).map(ReviewDue::at);
    }

    public void setPassUnfinished(boolean unfinished) {
        passUnfinished = unfinished;
        write(passRow, unfinished ? new UnfinishedPass() : null);
    }

    public void scheduleReview(Instant at) {
        due = new ReviewDue(at);
        write(dueRow, due);
    }

    /** The first part of a review takes it off the schedule, so that changes made meanwhile get another. */
    public void reviewed(@Nullable Turn through, Instant at) {
        if (review == null) {
            due = null;
            write(dueRow, null);
        }
        review = through == null ? null : new ReviewUnderWay(through, at);
        write(reviewRow, review);
    }

    private static <R extends Row> void write(Table<R> table, @Nullable R row) {
        if (row == null) {
            table.remove(Key.ALL);
        } else {
            table.put(Key.ALL, row);
        }
    }
}
