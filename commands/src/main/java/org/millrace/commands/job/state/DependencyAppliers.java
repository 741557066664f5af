package org.millrace.commands.job.state;

import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.millrace.model.job.JobId;
import org.millrace.owner.table.Key;
import org.millrace.schemas.job.Job;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.JobRow;
import org.millrace.schemas.job.Link;
import org.millrace.schemas.job.Waits;

/** Applies the events of dependencies. A link is only ever added if it is missing, and removed if it is there. */
final class DependencyAppliers {
    private DependencyAppliers() {}

    static void added(JobState state, JobEvent.DependenciesAdded event, Instant at) {
        event.links().forEach(link -> state.links.add(event.job(), link));
        changeWaits(
                state,
                event.job(),
                at,
                waits -> waits.withLinks(waits.awaited() + awaited(event.links()), event.expected()));
    }

    static void removed(JobState state, JobEvent.DependenciesRemoved event, Instant at) {
        event.links().forEach(link -> state.links.remove(event.job(), link));
        if (state.find(event.job()).isPresent()) {
            changeWaits(
                    state,
                    event.job(),
                    at,
                    waits -> waits.withLinks(waits.awaited() - awaited(event.links()), waits.expected()));
        }
    }

    static void joinedRunOne(JobState state, JobEvent.JoinedRunOne event, Instant at) {
        changeWaits(state, event.job(), at, waits -> waits.inGroup(event.group()));
    }

    static void standbyChanged(JobState state, JobEvent.StandbyChanged event, Instant at) {
        changeWaits(state, event.job(), at, waits -> waits.withStandby(event.standingBy()));
    }

    static void groupChanged(JobState state, JobEvent.RunOneGroupChanged event, Instant at) {
        if (event.members().isEmpty()) {
            state.groups.remove(Key.of(event.group()));
        } else {
            state.groups.put(
                    Key.of(event.group()), new JobRow.RunOneGroup(event.group(), event.members(), event.turn()));
        }
    }

    /** Gaining or losing a dependent does not change a job's state, so it spoils no start that is on its way. */
    private static void changeWaits(JobState state, JobId id, Instant at, UnaryOperator<Waits> change) {
        JobWriter.touch(state, id, at, job -> {
            Job changed = job.with(change.apply(job.waits()));
            return changed.waits().forOtherJobs() == job.waits().forOtherJobs() ? changed : changed.inNextVersion();
        });
    }

    private static int awaited(List<Link> links) {
        return (int) links.stream().filter(link -> link.type().isAfter()).count();
    }
}
