package org.millrace.projections.why;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.millrace.model.status.Explanation;
import org.millrace.scheduler.ledger.Walltimes;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.Phase;
import org.millrace.schemas.job.Run;
import org.millrace.schemas.provision.Provision;
import org.millrace.schemas.scheduler.Holding;
import org.millrace.schemas.suspension.Pause;
import org.millrace.schemas.suspension.Suspension;

/** What holds up a job that has its vnodes: provisioning, or a suspension. */
record RunObstacles(Job job, Run run, Evidence evidence, Phrases say, Findings findings) {
    private static final int MOST_VNODES_TOLD = 8;

    void note() {
        Suspension suspension = run.suspensions().current();
        if (job.phase() == Phase.PROVISIONING) {
            noteProvisioning();
        } else if (job.phase().letter() == 'S' && suspension != null) {
            findings.obstacle(Explanation.Cause.SUSPENSION, clause(suspension));
            run.suspensions().stopped().ifPresent(stop -> findings.line("It stopped at " + say.time(stop.at()) + "."));
            if (suspension.resumable()) {
                findings.line(expectedResumption()
                        .map(time -> "There should be room on its vnodes at " + say.future(time) + ".")
                        .orElse("It resumes once its own vnodes have room and its limits allow."));
            }
        }
    }

    private static String clause(Suspension suspension) {
        return switch (suspension.cause()) {
            case PREEMPTION -> "it was suspended to make room for a more urgent job";
            case MAINTENANCE -> "it was suspended for maintenance, until qsig -s admin-resume";
            case SIGNAL ->
                suspension.resumable()
                        ? "it was suspended, and has no room to resume yet"
                        : "it was suspended, until qsig -s resume";
        };
    }

    private Optional<Instant> expectedResumption() {
        return evidence.schedulers()
                .apply(run.allocation().partition())
                .ledger()
                .holding(run.allocation().id())
                .map(Holding::pause)
                .map(Pause::expectedEnd)
                .filter(time -> Walltimes.isInSight(time, say.now()));
    }

    private void noteProvisioning() {
        List<Provision> open = evidence.nodes().provisions().values().stream()
                .filter(provision -> provision.job().equals(job.id()))
                .toList();
        findings.obstacle(Explanation.Cause.PROVISIONING, "its vnodes are being provisioned");
        open.stream().limit(MOST_VNODES_TOLD).forEach(provision -> findings.line(describe(provision)));
        if (open.size() > MOST_VNODES_TOLD) {
            findings.line("In all, " + Phrases.count(open.size(), "vnode") + " are not ready.");
        }
        Instant expected =
                requireNonNull(job.progress().startedAt()).plus(run.allocation().delay());
        findings.line(
                expected.isAfter(say.now())
                        ? "Its script is expected to start at " + say.future(expected) + "."
                        : "That is taking longer than the "
                                + Phrases.length(run.allocation().delay()) + " expected.");
    }

    private String describe(Provision provision) {
        String values = provision.target().entrySet().stream()
                .map(value -> say.resource(value.getKey(), value.getKey() + "=" + value.getValue()))
                .collect(Collectors.joining(", "));
        String stage = switch (provision.stage()) {
            case WAITING -> "waits for a slot under max_concurrent_provision";
            case DUE, CALLING -> "is with its provision hook";
            case REBOOTING -> "is rebooting";
        };
        return "Vnode " + provision.vnode() + " is to get " + values + ", and " + stage + ".";
    }
}
