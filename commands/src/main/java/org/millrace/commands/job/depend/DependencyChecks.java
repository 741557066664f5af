package org.millrace.commands.job.depend;

import java.util.Optional;
import org.millrace.commands.job.step.Access;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.access.Identity;
import org.millrace.model.error.PbsError;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.Dependencies;
import org.millrace.model.job.JobId;
import org.millrace.owner.Step;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobRow;
import org.millrace.schemas.job.Link;

/** Refuses dependencies that could never be met, naming the other job. It changes nothing. */
public final class DependencyChecks {
    /** Keeps a job's waits few enough to cancel in one step. */
    private static final int MOST_EXPECTED = 100_000;

    private DependencyChecks() {}

    /** Checks the entries that name jobs of this shard. */
    public static void checkHere(JobStep jobs, JobId job, Identity asker, Dependencies declared) {
        if (declared.on() > MOST_EXPECTED) {
            throw PbsError.BAD_DEPENDENCY.exception().advising("on may count at most " + MOST_EXPECTED + " jobs");
        }
        Step step = jobs.step();
        for (Dependencies.Entry entry : declared.entries()) {
            if (step.layout().shardOf(Address.job(entry.job().number())).equals(step.shard())) {
                check(jobs, job, asker, entry);
            }
        }
    }

    private static void check(JobStep jobs, JobId job, Identity asker, Dependencies.Entry entry) {
        String name = entry.id() + "." + jobs.config().serverName();
        PbsException invalid = PbsError.BAD_DEPENDENCY.about(name);
        long number = entry.job().number();
        if (entry.job().subjobs() != null) {
            throw invalid.advising("a dependency can name a whole array, as in " + number + "[], but not its subjobs");
        }
        Optional<Job> other = jobs.state().find(number);
        if (other.isEmpty()) {
            JobRow.Stub stub = jobs.state().stub(number).orElseThrow(() -> PbsError.UNKNOWN_JOB.about(name));
            if (Conditions.isBefore(entry.type()) || !Conditions.isMet(entry.type(), stub.fate())) {
                throw invalid.advising(name + " " + Conditions.describe(stub) + ", so "
                        + entry.type().word() + " can never be met");
            }
        } else if (number == job.number()) {
            throw invalid.advising("a job cannot depend on itself");
        } else if (!entry.type().isAfter()) {
            checkHoldingBack(jobs, other.get(), new Link(entry.type().mirror(), job), asker, invalid);
        }
    }

    /** Such a dependency can delay or delete the other job, so it takes the right to touch that job. */
    private static void checkHoldingBack(JobStep jobs, Job other, Link link, Identity asker, PbsException invalid) {
        if (!Access.permits(jobs.config(), asker, other.owner())) {
            throw PbsError.UNAUTHORIZED
                    .exception()
                    .advising(link.type().mirror().word() + " can name only your own jobs, and " + jobs.name(other.id())
                            + " is not one");
        }
        boolean isExpected = other.waits().expected() > 0 && other.run().isEmpty();
        if (link.type().isAfter() && !isExpected && !jobs.state().links().has(other.id(), link)) {
            throw invalid.advising(
                    jobs.name(other.id()) + " expects no more jobs before it; submit it with -W depend=on:COUNT");
        }
    }
}
