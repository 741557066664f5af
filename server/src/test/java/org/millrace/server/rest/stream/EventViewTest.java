package org.millrace.server.rest.stream;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.millrace.model.access.Identity;
import org.millrace.model.config.Config;
import org.millrace.model.config.ConfigObject;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.config.Setting;
import org.millrace.model.config.Verb;
import org.millrace.model.job.JobId;
import org.millrace.model.request.Place;
import org.millrace.model.request.Request;
import org.millrace.model.reservation.ReservationId;
import org.millrace.projections.query.Viewer;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.Clearance;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeEvent;
import org.millrace.schemas.node.NodeSources;
import org.millrace.schemas.partition.HandoverEvent;
import org.millrace.schemas.partition.PartitionEvent;
import org.millrace.schemas.partition.PartitionRow;
import org.millrace.schemas.reservation.Pending;
import org.millrace.schemas.reservation.Reservation;
import org.millrace.schemas.reservation.ReservationEvent;
import org.millrace.schemas.reservation.ReservationSpec;
import org.millrace.schemas.reservation.Waiter;
import org.millrace.schemas.scheduler.Allocation;
import org.millrace.schemas.token.TokenEvent;
import org.millrace.server.events.LoggedEvent;
import org.millrace.server.events.Subjects;

class EventViewTest {
    private static final Identity ROOT = new Identity("root", "head", List.of("root"));
    private static final Identity ADA = new Identity("ada", "head", List.of("staff"));
    private static final Config CONFIG = new Config(List.of(
            new ConfigObject(
                    ObjectKind.SERVER,
                    "head",
                    0,
                    new TreeMap<>(Map.of("server_accounts", "root@head", "query_other_jobs", "False"))),
            new ConfigObject(ObjectKind.RESOURCE, "price", 1, new TreeMap<>(Map.of("type", "long", "flag", "i")))));

    /** Job 1 is Ada's, job 2 is root's, and no other is known. */
    private static Optional<String> shown(Identity caller, ShardId shard, Event event) {
        Map<Long, Identity> owners = Map.of(1L, ADA, 2L, ROOT);
        EventView view = new EventView(
                Viewer.of(caller, CONFIG), caller.equals(ROOT), job -> Optional.ofNullable(owners.get(job)));
        return view.permitted(new LoggedEvent(shard, 0, new EventRecord(1, Instant.EPOCH, null, event)))
                .map(view::toJson)
                .map(ObjectNode::toString);
    }

    @Test
    void showsOnlyTheJobsThatQstatWould() {
        assertThat(shown(ADA, ShardId.jobs(0), new JobEvent.Held(JobId.of(1), "u", "")))
                .get()
                .asString()
                .contains("\"job\":\"1.head\"");
        assertThat(shown(ADA, ShardId.jobs(0), new JobEvent.Held(JobId.of(2), "u", "")))
                .isEmpty();
        assertThat(shown(ADA, ShardId.jobs(0), new JobEvent.Held(JobId.of(3), "u", "")))
                .isEmpty();
    }

    @Test
    void showsNobodyATokenAHookAPayloadOrAnothersAnswer() {
        ConfigObject hook = new ConfigObject(ObjectKind.HOOK, "h", 2, new TreeMap<>(Map.of("script", "c2VjcmV0")));

        assertThat(shown(ROOT, ShardId.ADMISSION, new TokenEvent.TokenAdded("hash", ROOT, Instant.EPOCH)))
                .isEmpty();
        assertThat(shown(ROOT, ShardId.ADMISSION, new CommonEvent.Configured(List.of(hook), List.of())))
                .isEmpty();
        assertThat(shown(ROOT, ShardId.jobs(0), new JobEvent.Purged(JobId.of(1), "ada/key")))
                .get()
                .asString()
                .doesNotContain("ada/key");
        assertThat(shown(ROOT, ShardId.jobs(0), new CommonEvent.Answered("ada", "r", Answer.DONE, true)))
                .isEmpty();
        assertThat(shown(ADA, ShardId.jobs(0), new CommonEvent.Answered("ada", "r", Answer.DONE, true)))
                .isPresent();
    }

    @Test
    void showsNobodyAHookThatWaitsForAPartition() {
        AdmissionCommand.Manage change =
                new AdmissionCommand.Manage(Verb.SET, ObjectKind.HOOK, "h", List.of(Setting.set("script", "c2VjcmV0")));
        PartitionRow.WaitingRequest request = new PartitionRow.WaitingRequest(
                new Origin(ROOT, "r", Instant.EPOCH), List.of("gpu"), List.of(change), null);

        assertThat(shown(ROOT, ShardId.ADMISSION, new PartitionEvent.PartitionsAwaited(request)))
                .isEmpty();
    }

    @Test
    void showsNobodyWhatARunHookChanged() {
        Clearance clearance = new Clearance(new TreeMap<>(), new TreeMap<>(), "stored-variables");
        Allocation allocation = new Allocation("gpu", 1, 0, "s", List.of(), List.of());

        assertThat(shown(ADA, ShardId.jobs(0), new JobEvent.Started(JobId.of(1), 1, allocation, false, clearance)))
                .get()
                .asString()
                .contains("gpu")
                .doesNotContain("stored-variables");
    }

    @Test
    void showsEveryoneAReservationButNotTheRequestThatWaitsForIt() {
        ReservationSpec spec = new ReservationSpec(
                new TreeMap<>(Map.of("Reserve_Name", "course")),
                List.of(new Request(
                        new TreeMap<>(),
                        new TreeMap<>(Map.of("price", "5")),
                        List.of(),
                        new Place(Place.Arrangement.FREE, Place.Sharing.DEFAULT, null))),
                null,
                List.of(),
                "",
                List.of());
        Pending pending = Pending.NOTHING.awaitedBy(
                new Waiter(new Origin(ROOT, "roots-request", Instant.EPOCH), Instant.EPOCH, Waiter.Manner.REPORT));
        ReservationId id = new ReservationId(ReservationId.Sort.ADVANCE, 22);
        Reservation reservation = new Reservation(
                id, ROOT, Instant.EPOCH, Instant.EPOCH, spec, Reservation.Stage.OFFERED, 0, null, pending);

        assertThat(shown(ADA, ShardId.jobs(2), new ReservationEvent.ReservationSubmitted(reservation)))
                .get()
                .asString()
                .contains("\"reservation\":\"R22.head\"", "\"Reserve_Name\":\"course\"")
                .doesNotContain("roots-request", "price");
        assertThat(shown(ADA, ShardId.jobs(2), new ReservationEvent.PendingChanged(id, pending)))
                .isEmpty();
    }

    @Test
    void aHandoverNamesItsNodeAndShowsUsersNoSettings() {
        Event began = new HandoverEvent.HandoverBegan("n1", 1, List.of(Setting.set("resources_available.price", "5")));

        assertThat(shown(ADA, ShardId.nodes(0), began))
                .get()
                .asString()
                .contains("n1")
                .doesNotContain("price");
        assertThat(Subjects.of(new EventRecord(1, Instant.EPOCH, null, began)).nodes())
                .containsExactly("n1");
    }

    @Test
    void leavesInvisibleResourcesOutForUsers() {
        ConfigObject queue = new ConfigObject(
                ObjectKind.QUEUE,
                "q",
                2,
                new TreeMap<>(Map.of("resources_max.price", "5", "resources_max.ncpus", "4")));
        Event change = new CommonEvent.Configured(
                List.of(queue, CONFIG.find(ObjectKind.RESOURCE, "price").orElseThrow()), List.of());
        TreeMap<String, String> set =
                new TreeMap<>(Map.of("resources_available.price", "5", "resources_available.ncpus", "4"));
        Event node = new NodeEvent.NodeChanged(
                new Node("n1", 0, "n1", set, true, false, "s", false), new NodeSources(set, null));

        assertThat(shown(ADA, ShardId.ADMISSION, change))
                .get()
                .asString()
                .contains("ncpus")
                .doesNotContain("price");
        assertThat(shown(ADA, ShardId.nodes(0), node))
                .get()
                .asString()
                .contains("ncpus")
                .doesNotContain("price");
        assertThat(shown(ROOT, ShardId.ADMISSION, change)).get().asString().contains("resources_max.price");
        assertThat(shown(ROOT, ShardId.jobs(0), change))
                .as("a shard's copy of the change")
                .isEmpty();
    }
}
