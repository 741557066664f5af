package org.millrace.server.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.millrace.model.error.PbsException;
import org.millrace.model.job.JobId;
import org.millrace.model.job.JobRef;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.node.NodeEvent;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.scheduler.SchedulerEvent;

class EventFilterTest {
    private static final Instant NOON = Instant.parse("2030-01-31T12:00:00Z");
    private static final Allocation ON_N2 = new Allocation(
            "pbs-default", 1, 0, "", List.of(), List.of(new Allocation.Slot("n2", null, 0, 0, 0, List.of())));
    private static final List<LoggedEvent> EVENTS = List.of(
            logged(0, "bob@host", new JobEvent.Held(JobId.ofArray(7), "u", "")),
            logged(1, null, new JobEvent.NodesReleased(JobId.ofArray(7).subjob(1), ON_N2, null)),
            logged(2, null, new SchedulerEvent.Withdrawn(JobId.of(8))),
            logged(3, null, new NodeEvent.NodeWentDown("n2")));

    private static LoggedEvent logged(int second, String by, Event event) {
        return new LoggedEvent(
                ShardId.jobs(0), second, new EventRecord(second + 1, NOON.plusSeconds(second), by, event));
    }

    private static List<String> chosen(EventFilter filter) {
        return EVENTS.stream()
                .filter(event -> filter.matches(event, number -> Optional.of(number == 8 ? "ada" : "eve")))
                .map(LoggedEvent::type)
                .toList();
    }

    private static List<String> chosen(List<JobRef> jobs, List<String> nodes, List<String> users, String... types) {
        return chosen(new EventFilter(jobs, nodes, users, List.of(types), null, null));
    }

    @Test
    void anArrayTakesInItsSubjobsAndASubjobItsArray() {
        assertThat(chosen(List.of(new JobRef(7, null)), List.of(), List.of())).containsExactly("Held", "NodesReleased");
        assertThat(chosen(List.of(new JobRef(7, "2-5")), List.of(), List.of())).containsExactly("Held");
    }

    @Test
    void aNodeIsFoundHoweverDeepItIsNamed() {
        assertThat(chosen(List.of(), List.of("n2"), List.of())).containsExactly("NodesReleased", "NodeWentDown");
        assertThat(chosen(List.of(), List.of("n2"), List.of(), "nodesreleased")).containsExactly("NodesReleased");
    }

    @Test
    void aUserIsWhoAskedOrWhoOwnsTheJob() {
        assertThat(chosen(List.of(), List.of(), List.of("ada", "bob"))).containsExactly("Held", "Withdrawn");
    }

    @Test
    void aStretchOfTimeLeavesOutItsEnd() {
        assertThat(chosen(new EventFilter(
                        List.of(), List.of(), List.of(), List.of(), NOON.plusSeconds(1), NOON.plusSeconds(3))))
                .containsExactly("NodesReleased", "Withdrawn");
    }

    @Test
    void anUnknownTypeIsRefusedWithTheNearest() {
        assertThatThrownBy(() -> chosen(List.of(), List.of(), List.of(), "Finnished"))
                .isInstanceOfSatisfying(
                        PbsException.class,
                        refusal -> assertThat(refusal.advice()).contains("Finished"));
    }
}
