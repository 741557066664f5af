package org.millrace.tools.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.millrace.tools.faults.check.Checker;
import org.millrace.tools.faults.check.History;
import org.millrace.tools.faults.check.History.Account;
import org.millrace.tools.faults.check.History.Began;
import org.millrace.tools.faults.check.History.Crashed;
import org.millrace.tools.faults.check.History.Created;
import org.millrace.tools.faults.check.History.Ended;
import org.millrace.tools.faults.check.History.Entry;
import org.millrace.tools.faults.check.History.Fact;
import org.millrace.tools.faults.check.History.Finished;
import org.millrace.tools.faults.check.History.Mark;
import org.millrace.tools.faults.check.History.Outcome;
import org.millrace.tools.faults.check.History.Read;
import org.millrace.tools.faults.check.History.Request;
import org.millrace.tools.faults.check.History.Requeued;
import org.millrace.tools.faults.check.History.Sight;
import org.millrace.tools.faults.check.History.Started;
import org.millrace.tools.faults.check.History.Verb;
import org.millrace.tools.faults.check.Violation;
import org.millrace.tools.faults.check.Violation.Kind;

/** Made-up histories of a node with two CPUs. Each step takes ten milliseconds. */
class CheckerTest {
    private final List<Request> requests = new ArrayList<>();
    private final List<Read> reads = new ArrayList<>();
    private final List<Mark> marks = new ArrayList<>();
    private final List<Entry> log = new ArrayList<>();
    private final List<Account> accounts = new ArrayList<>();
    private long now;

    @Test
    void jobsThatFillANodeInTurnAreInOrder() {
        submit(1);
        submit(2);
        list(new Sight(1, 'Q', 0), new Sight(2, 'Q', 0));
        start(1, 1);
        read(1, 'R', 1);
        end(1, 1);
        list(new Sight(2, 'Q', 0));
        run(2);
        read(2, 'F', 1);
        assertThat(verdict()).isEmpty();
    }

    @Test
    void anAcknowledgedJobMustBeInTheLog() {
        tell(Verb.SUBMIT, "a", 1, Outcome.ACKNOWLEDGED);
        assertThat(verdict()).containsExactly(Kind.LOST_JOB);
    }

    @Test
    void aJobMustFinish() {
        submit(1);
        assertThat(verdict()).containsExactly(Kind.LOST_JOB);
    }

    @Test
    void onlyAClientMayDeleteAJob() {
        submit(1);
        record(new Finished(1, "DELETED", null));
        assertThat(verdict()).containsExactly(Kind.LOST_JOB);
        tell(Verb.DELETE, "job-1", 1, Outcome.UNKNOWN);
        assertThat(verdict()).isEmpty();
    }

    @Test
    void aDeletedJobMustNotRun() {
        submit(1);
        tell(Verb.DELETE, "job-1", 1, Outcome.ACKNOWLEDGED);
        run(1);
        assertThat(verdict()).containsExactly(Kind.UNWANTED_JOB);
    }

    @Test
    void anUnansweredSubmissionMayMakeOneJobOrNoneButNotTwo() {
        tell(Verb.SUBMIT, "a", -1, Outcome.UNKNOWN);
        assertThat(verdict()).isEmpty();
        record(new Created(1, "a"));
        run(1);
        assertThat(verdict()).isEmpty();
        record(new Created(2, "a"));
        run(2);
        assertThat(verdict()).containsExactly(Kind.REPEATED_REQUEST);
    }

    @Test
    void aJobThatWasRefusedOrNeverAskedForMustNotExist() {
        record(new Created(1, "a"));
        run(1);
        assertThat(verdict()).containsExactly(Kind.UNWANTED_JOB);
        tell(Verb.SUBMIT, "a", -1, Outcome.REFUSED);
        assertThat(verdict()).containsExactly(Kind.UNWANTED_JOB);
    }

    @Test
    void aLaterSubmissionGetsAHigherNumber() {
        submit(2);
        submit(1);
        run(1);
        run(2);
        assertThat(verdict()).containsExactly(Kind.NUMBER_OUT_OF_ORDER);
    }

    @Test
    void aRunStartsOnceEvenIfItsNodeCrashes() {
        submit(1);
        start(1, 1);
        marks.add(new Crashed("n1"));
        marks.add(new Began("n1", 1, 1, 2));
        end(1, 1);
        assertThat(verdict()).containsExactly(Kind.STARTED_TWICE);
    }

    @Test
    void theLogStartsARunOnce() {
        submit(1);
        record(new Started(1, 1, "n2", 2));
        run(1);
        assertThat(verdict()).containsExactly(Kind.STARTED_TWICE);
    }

    @Test
    void aJobRunsAgainOnlyAfterItsNodeCrashed() {
        submit(1);
        start(1, 1);
        marks.add(new Ended("n1", 1, 1, 0));
        marks.add(new Crashed("n2"));
        record(new Requeued(1));
        start(1, 2);
        end(1, 2);
        assertThat(verdict()).containsExactly(Kind.STARTED_TWICE);
        marks.set(1, new Crashed("n1"));
        assertThat(verdict()).isEmpty();
    }

    @Test
    void aScriptNeedsAStartInTheLog() {
        marks.add(new Began("n1", 1, 1, 1));
        assertThat(verdict()).containsExactly(Kind.UNWANTED_JOB);
    }

    @Test
    void theExitStatusIsTheScripts() {
        submit(1);
        start(1, 1);
        marks.add(new Ended("n1", 1, 1, 3));
        record(new Finished(1, "EXITED", 0));
        assertThat(verdict()).containsExactly(Kind.WRONG_END);
    }

    @Test
    void scriptsMustNotOverfillANode() {
        submit(1);
        submit(2);
        run(1);
        run(2);
        Collections.swap(marks, 1, 2);
        assertThat(verdict()).containsExactly(Kind.OVERCOMMITTED);
    }

    @Test
    void theLogMustNotOverfillANode() {
        submit(1);
        submit(2);
        start(1, 1);
        marks.add(new Ended("n1", 1, 1, 0));
        run(2);
        record(new Finished(1, "EXITED", 0));
        assertThat(verdict()).containsExactly(Kind.OVERCOMMITTED);
    }

    @Test
    void aReadKnowsEveryAcknowledgedJob() {
        submit(1);
        read(1, Sight.UNKNOWN, 0);
        run(1);
        assertThat(verdict()).containsExactly(Kind.READ_BACK_IN_TIME);
    }

    @Test
    void aReadShowsAnAcknowledgedRelease() {
        tell(Verb.SUBMIT_HELD, "a", 1, Outcome.ACKNOWLEDGED);
        record(new Created(1, "a"));
        read(1, 'H', 0);
        tell(Verb.RELEASE, "a", 1, Outcome.ACKNOWLEDGED);
        run(1);
        assertThat(verdict()).isEmpty();
        read(1, 'H', 0);
        assertThat(verdict()).containsExactly(Kind.READ_BACK_IN_TIME);
    }

    @Test
    void aReadMayBeBehindOneThatItOverlapsButNotOneThatWasOver() {
        submit(1);
        read(1, 'R', 1);
        reads.add(new Read("s2", now - 1, now + 1, false, List.of(new Sight(1, 'Q', 0))));
        run(1);
        assertThat(verdict()).isEmpty();
        read(1, 'Q', 0);
        assertThat(verdict()).containsExactly(Kind.READ_BACK_IN_TIME);
    }

    @Test
    void aRequeueIsAStepForward() {
        submit(1);
        read(1, 'R', 1);
        read(1, 'Q', 1);
        run(1);
        assertThat(verdict()).isEmpty();
    }

    @Test
    void aListingHasEveryUnfinishedJob() {
        submit(1);
        list();
        run(1);
        assertThat(verdict()).containsExactly(Kind.WRONG_LISTING);
    }

    @Test
    void aListingHasNoJobTwice() {
        submit(1);
        list(new Sight(1, 'Q', 0), new Sight(1, 'Q', 0));
        run(1);
        assertThat(verdict()).containsExactly(Kind.WRONG_LISTING);
    }

    @Test
    void aJobThatHasLeftTheListingDoesNotComeBack() {
        submit(1);
        run(1);
        list();
        read(1, 'R', 1);
        assertThat(verdict()).containsExactly(Kind.READ_BACK_IN_TIME);
    }

    @Test
    void twoWritersOfAShardShowInItsSequence() {
        submit(1);
        run(1);
        log.add(new Entry("jobs/0", log.size(), now, null));
        assertThat(verdict()).containsExactly(Kind.BROKEN_LOG);
    }

    @Test
    void accountingHasEachStartAndEndOnce() {
        submit(1);
        run(1);
        accounts.set(0, new Account('E', 1));
        assertThat(verdict()).containsExactly(Kind.WRONG_ACCOUNTING, Kind.WRONG_ACCOUNTING);
    }

    private void submit(long job) {
        tell(Verb.SUBMIT, "job-" + job, job, Outcome.ACKNOWLEDGED);
        record(new Created(job, "job-" + job));
    }

    private void run(long job) {
        start(job, 1);
        end(job, 1);
    }

    private void start(long job, int run) {
        record(new Started(job, run, "n1", 2));
        marks.add(new Began("n1", job, run, 2));
    }

    private void end(long job, int run) {
        marks.add(new Ended("n1", job, run, 0));
        record(new Finished(job, "EXITED", 0));
    }

    private void tell(Verb verb, String name, long job, Outcome outcome) {
        requests.add(new Request(verb, name, job, tick(), tick(), outcome, ""));
    }

    private void read(long job, char state, int runs) {
        reads.add(new Read("s1", tick(), tick(), false, List.of(new Sight(job, state, runs))));
    }

    private void list(Sight... jobs) {
        reads.add(new Read("s1", tick(), tick(), true, List.of(jobs)));
    }

    private void record(Fact fact) {
        log.add(new Entry("jobs/0", log.size() + 1, tick(), fact));
        if (fact instanceof Started) {
            accounts.add(new Account('S', fact.job()));
        } else if (fact instanceof Finished end && end.exitStatus() != null) {
            accounts.add(new Account('E', fact.job()));
        }
    }

    private long tick() {
        now += 10;
        return now;
    }

    private List<Kind> verdict() {
        return Checker.violations(new History(2, requests, reads, marks, log, Map.of("s1", accounts))).stream()
                .map(Violation::kind)
                .toList();
    }
}
