package org.millrace.commands.job.state;

import java.time.Instant;
import java.util.function.UnaryOperator;
import org.millrace.owner.Rules;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.job.Team;

/** Applies the events of a run that has processes on several hosts. */
final class TeamAppliers {
    private TeamAppliers() {}

    static void addTo(Rules.Builder<JobState> rules) {
        rules.apply(
                        JobEvent.HostsJoined.class,
                        (state, event, at) -> change(state, event, at, team -> team.joinedBy(event.hosts())))
                .apply(
                        JobEvent.HostReady.class,
                        (state, event, at) -> change(state, event, at, team -> team.ready(event.host())))
                .apply(JobEvent.HostStopped.class, TeamAppliers::stopped)
                .apply(JobEvent.HostEnded.class, TeamAppliers::ended);
    }

    private static void stopped(JobState state, JobEvent.HostStopped event, Instant at) {
        change(state, event, at, team -> team.stopped(event.host(), event.suspension(), event.usage()));
    }

    private static void ended(JobState state, JobEvent.HostEnded event, Instant at) {
        change(state, event, at, team -> team.gone(event.host(), event.usage(), event.outcome(), event.refusal()));
    }

    private static void change(JobState state, JobEvent.OfJob event, Instant at, UnaryOperator<Team> change) {
        JobWriter.changeRun(state, event.job(), at, run -> run.with(change.apply(run.teamOrFirstHost())));
    }
}
