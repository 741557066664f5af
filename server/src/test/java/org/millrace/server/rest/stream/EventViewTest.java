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
import org.millrace.model.job.JobId;
import org.millrace.projections.query.Viewer;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.Event;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.job.JobEvent;
import org.millrace.schemas.node.Node;
import org.millrace.schemas.node.NodeEvent;
import org.millrace.schemas.node.NodeSources;
import org.millrace.schemas.token.TokenEvent;
import org.millrace.server.events.LoggedEvent;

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
        Event node =
                new NodeEvent.NodeChanged(new Node("n1", 0, "n1", set, true, false, "s"), new NodeSources(set, null));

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
