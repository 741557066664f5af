package org.millrace.commands.job.depend;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.millrace.commands.job.ending.Deletions;
import org.millrace.commands.job.state.LinkTable;
import org.millrace.commands.job.step.JobStep;
import org.millrace.model.job.Dependencies;
import org.millrace.model.job.JobId;
import org.millrace.schemas.envelope.Address;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.job.Fate;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobCommand;
import org.millrace.schemas.job.JobCommand.Side;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobRow;
import org.millrace.schemas.job.Link;
import org.millrace.schemas.job.Phase;

/**
 * Keeps the two sides of each dependency in step. The job that comes first reports on each link once, as it removes its
 * own side; a report about a link that is not there changes nothing.
 */
public final class Links {
    private static final int LINKS_AT_ONCE = 500;

    private Links() {}

    public static void add(JobStep jobs, JobCommand.AddLinks command) {
        Verdicts verdicts = new Verdicts();
        for (Side side : command.sides()) {
            Link link = side.link();
            Optional<Job> found = jobs.state().find(side.job().number());
            if (link.type().isAfter()) {
                found.ifPresent(
                        job -> addLink(jobs, job, link, Math.max(0, job.waits().expected() - 1)));
            } else if (found.isEmpty()) {
                Optional<JobRow.Stub> stub = jobs.state().stub(side.job().number());
                boolean met = stub.filter(ended -> Conditions.isMet(link.type(), ended.fate()))
                        .isPresent();
                verdicts.add(stub.map(JobRow.Stub::id).orElse(side.job()), link, met);
            } else if (link.type() == Dependencies.Type.BEFORE
                    && found.get().hasStarted()
                    && found.get().phase() != Phase.PROVISIONING) {
                verdicts.add(found.get().id(), link, true);
            } else {
                addLink(jobs, found.get(), link, found.get().waits().expected());
            }
        }
        verdicts.send(jobs);
    }

    static void addLink(JobStep jobs, Job job, Link link, int expected) {
        if (!jobs.state().links().has(job.id(), link)) {
            jobs.emit(new JobEvent.DependenciesAdded(job.id(), List.of(link), expected));
        }
    }

    public static void remove(JobStep jobs, JobCommand.RemoveLinks command) {
        for (Side side : command.sides()) {
            linked(jobs, side)
                    .ifPresent(job -> jobs.emit(new JobEvent.DependenciesRemoved(job.id(), List.of(side.link()))));
        }
    }

    public static void breakOff(JobStep jobs, JobCommand.BreakLinks command) {
        for (Side side : command.sides()) {
            Link link = side.link();
            linked(jobs, side).ifPresent(job -> {
                if (job.run().isPresent()) {
                    // An operator has started it regardless.
                    jobs.emit(new JobEvent.DependenciesRemoved(job.id(), List.of(link)));
                } else {
                    Deletions.abort(
                            jobs,
                            job,
                            "its dependency " + link.type().word() + ":" + jobs.name(link.other())
                                    + " can never be met");
                }
            });
        }
    }

    public static void notifyDependents(JobStep jobs, JobCommand.NotifyDependents command) {
        JobId job = command.job();
        Fate fate = command.fate();
        LinkTable table = jobs.state().links();
        List<Link> links =
                fate == null ? table.of(job, Dependencies.Type.BEFORE, LINKS_AT_ONCE) : table.of(job, LINKS_AT_ONCE);
        if (links.isEmpty()) {
            return;
        }
        jobs.emit(new JobEvent.DependenciesRemoved(job, links));
        Verdicts verdicts = new Verdicts();
        for (Link link : links) {
            verdicts.add(
                    job,
                    link,
                    fate == null || !Conditions.isBefore(link.type()) || Conditions.isMet(link.type(), fate));
        }
        verdicts.send(jobs);
        if (links.size() == LINKS_AT_ONCE) {
            jobs.step().sendToSelf(command);
        }
    }

    static Side mirror(JobId job, Link link) {
        return new Side(link.other(), new Link(link.type().mirror(), job));
    }

    /** Sends each shard the sides that belong to its jobs. */
    static void send(JobStep jobs, List<Side> sides, Function<List<Side>, JobCommand> command) {
        Layout layout = jobs.step().layout();
        sides.stream()
                .collect(Collectors.groupingBy(
                        side -> layout.shardOf(Address.job(side.job().number())),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .forEach(ofShard ->
                        inBatches(ofShard, batch -> jobs.send(batch.get(0).job().number(), command.apply(batch))));
    }

    static <T> void inBatches(List<T> all, Consumer<List<T>> action) {
        for (int from = 0; from < all.size(); from += LINKS_AT_ONCE) {
            action.accept(List.copyOf(all.subList(from, Math.min(all.size(), from + LINKS_AT_ONCE))));
        }
    }

    /** A finished job's links are left to its own {@link JobCommand.NotifyDependents}. */
    private static Optional<Job> linked(JobStep jobs, Side side) {
        return jobs.state()
                .find(side.job().number())
                .filter(job -> jobs.state().links().has(job.id(), side.link()));
    }

    /** What to tell the jobs at the other end of some links. */
    private static final class Verdicts {
        private final List<Side> removed = new ArrayList<>();
        private final List<Side> broken = new ArrayList<>();

        void add(JobId job, Link link, boolean otherMayGoOn) {
            (otherMayGoOn ? removed : broken).add(mirror(job, link));
        }

        void send(JobStep jobs) {
            Links.send(jobs, broken, JobCommand.BreakLinks::new);
            Links.send(jobs, removed, JobCommand.RemoveLinks::new);
        }
    }
}
