package org.millrace.projections.why;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.millrace.commands.job.step.Offers;
import org.millrace.model.alternative.Alternatives;
import org.millrace.model.config.HookEvent;
import org.millrace.model.request.Request;
import org.millrace.model.status.Explanation;
import org.millrace.model.status.Explanation.Basis;
import org.millrace.model.status.Explanation.Cause;
import org.millrace.projections.why.Findings.Obstacle;
import org.millrace.scheduler.Inquiry;
import org.millrace.scheduler.prospect.Prospect;
import org.millrace.scheduler.state.SchedulerState;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.reservation.Reservation;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.Holding;

/** What a job's scheduler has to say of it: its rank, what stops each alternative, and when it should start. */
record SchedulerView(Job job, String partition, Evidence evidence, Phrases say, Findings findings) {
    /** Events wait while an answer is worked out, so planning the jobs ahead stops after this long. */
    private static final Duration PLANNING_TIME = Duration.ofMillis(60);

    void note() {
        SchedulerState scheduler = evidence.schedulers().apply(partition);
        Optional<Holding> setAside = scheduler.ledger().holdings().stream()
                .filter(holding ->
                        !job.id().array() && holding.job().equals(job.id()) && holding.version() == job.version())
                .findFirst();
        if (setAside.isPresent()) {
            noteSetAside(setAside.get());
            return;
        }
        boolean offered = findings.foremost().isEmpty();
        noteReservation();
        Instant deadline = evidence.clock().instant().plus(PLANNING_TIME);
        Prospect prospect = new Inquiry(
                        scheduler, evidence.config(), partition, Offers.candidate(job, say.now()), say.now())
                .prospect(
                        evidence.admission().pools()::used,
                        () -> offered && evidence.clock().instant().isBefore(deadline));
        if (offered) {
            findings.rank(new Explanation.Rank(partition, prospect.place(), prospect.waiting()));
            findings.line(String.format(
                    Locale.ENGLISH,
                    "It is number %,d of %,d in the order of partition %s.",
                    prospect.place(),
                    prospect.waiting(),
                    partition));
        }
        noteAlternatives(prospect);
        if (offered) {
            noteOutlook(prospect.outlook());
        } else if (prospect.outlook() instanceof Prospect.Start start && start.basis() == Basis.NOW) {
            findings.line("Otherwise it could start now" + where(start.allocation()) + ".");
        }
    }

    private void noteSetAside(Holding holding) {
        if (holding.grant() == Holding.GrantState.DEFERRED) {
            findings.obstacle(Cause.RESOURCES, "the jobs that it preempts have not left yet");
        } else if (!holding.isTentative() && HookEvent.RUNJOB.isHookedIn(evidence.config())) {
            findings.obstacle(Cause.HOOK, "the runjob hooks are judging its start");
        }
        noteOutlook(new Prospect.Start(Basis.NOW, say.now(), holding.allocation(), 0));
    }

    private void noteReservation() {
        evidence.reservations().all().stream()
                .filter(found -> found.id().queue().equals(job.spec().queue()))
                .filter(found ->
                        found.stage() != Reservation.Stage.RUNNING && found.stage() != Reservation.Stage.ENDING)
                .findFirst()
                .ifPresent(found -> findings.obstacle(
                        Cause.WINDOW,
                        "its reservation " + job.spec().queue() + " begins at "
                                + say.future(found.occurrence().start())));
    }

    private void noteAlternatives(Prospect prospect) {
        List<List<Obstacle>> obstacles = prospect.chances().stream()
                .map(chance -> new Reasons(chance, job.spec().queue(), say).all())
                .toList();
        boolean startsNow = prospect.outlook() instanceof Prospect.Start start && start.basis() == Basis.NOW;
        boolean isReserved = prospect.outlook() == Prospect.Unforeseeable.RESERVED;
        boolean several = obstacles.size() > 1;
        if (!startsNow && !(isReserved && findings.foremost().isPresent())) {
            (several ? List.of(foremostOf(obstacles)) : obstacles.get(0))
                    .forEach(obstacle -> findings.obstacle(obstacle.cause(), obstacle.clause()));
        }
        for (int index = 0; index < obstacles.size(); index++) {
            Explanation.Alternative alternative =
                    alternative(index, obstacles.get(index), prospect.chances().get(index));
            findings.add(alternative);
            if (several) {
                findings.line("Alternative " + alternative.number() + " (" + alternative.request() + ") "
                        + verdict(alternative) + ".");
            }
            for (int run = 0; run < alternative.chunks().size(); run++) {
                findings.line((several ? "  " : "")
                        + (alternative.chunks().size() > 1 ? "Part " + (run + 1) + " of its select. " : "")
                        + Funnels.sentence(alternative.chunks().get(run)));
            }
        }
    }

    /** That of the first alternative which could ever run. */
    private static Obstacle foremostOf(List<List<Obstacle>> obstacles) {
        return IntStream.range(0, obstacles.size())
                .boxed()
                .flatMap(index -> obstacles.get(index).stream()
                        .limit(1)
                        .filter(first -> first.cause() != Cause.NEVER)
                        .map(first -> new Obstacle(
                                first.cause(),
                                "no alternative can start; for number " + (index + 1) + ", " + first.clause())))
                .findFirst()
                .orElse(new Obstacle(Cause.NEVER, "none of its " + obstacles.size() + " alternatives fits"));
    }

    private static String verdict(Explanation.Alternative alternative) {
        return alternative.obstacles().isEmpty()
                ? "can start now"
                : (alternative.cause() == Cause.NEVER ? "can never run: " : "cannot start now: ")
                        + String.join("; ", alternative.obstacles());
    }

    private Explanation.Alternative alternative(int index, List<Obstacle> obstacles, Prospect.Chance chance) {
        Request request = job.spec().requests().get(index);
        String walltime = request.resources().get("walltime");
        return new Explanation.Alternative(
                index + 1,
                "select=" + Alternatives.selectOf(request) + (walltime == null ? "" : ",walltime=" + walltime),
                obstacles.isEmpty() ? Cause.NOTHING : obstacles.get(0).cause(),
                obstacles.stream().map(Obstacle::clause).toList(),
                chance.sieves().stream().map(new Funnels(say)::of).toList());
    }

    private void noteOutlook(Prospect.Outlook outlook) {
        if (outlook instanceof Prospect.Start start) {
            findings.start(new Explanation.Start(
                    start.basis(),
                    start.at().getEpochSecond(),
                    start.allocation().request() + 1,
                    start.basis() == Basis.ROUGH ? "" : say.vnodes(start.allocation())));
            findings.line(sentence(start));
            return;
        }
        findings.line("No start can be foreseen: "
                + switch ((Prospect.Unforeseeable) outlook) {
                    case NEEDS_A_CHANGE -> "it would not start even if all running jobs ended.";
                    case STOPPED -> "it depends on when its queue and its scheduler are both started.";
                    case HELD_ELSEWHERE -> "it lacks a resource that a script counts, or that other partitions use.";
                    case NO_OPENING -> "no stretch of time is in sight that is open to it for its whole walltime.";
                    case NO_WALLTIME -> "it depends on jobs that have no walltime.";
                    case LONG_QUEUE_UNDER_LIMIT -> "it is under a limit, behind too many jobs to plan.";
                    case RESERVED -> "it starts when its reservation is running and has room.";
                });
    }

    private String sentence(Prospect.Start start) {
        String at = say.future(start.at());
        String where = where(start.allocation());
        return switch (start.basis()) {
            case NOW ->
                "Expected start: " + (start.at().isAfter(say.now()) ? "in the pass at " + at : "now") + where
                        + (start.victims() == 0 ? "" : ", by preempting " + Phrases.count(start.victims(), "job"))
                        + ".";
            case PROMISED -> "Expected start: " + at + where + ". It is a top job, so later jobs may not delay it.";
            case PLANNED ->
                "Expected start: " + at + where + ", if all jobs use their whole walltime and none overtakes it.";
            case ROUGH -> "Expected start: roughly " + at + ", going by the amount of work ahead of it.";
        };
    }

    private String where(Allocation allocation) {
        return (job.spec().requests().size() > 1 ? ", with alternative " + (allocation.request() + 1) : "")
                + ", on " + say.vnodesInBrief(allocation)
                + (allocation.needsProvisioning()
                        ? ", after about " + Phrases.length(allocation.delay()) + " of provisioning"
                        : "");
    }
}
