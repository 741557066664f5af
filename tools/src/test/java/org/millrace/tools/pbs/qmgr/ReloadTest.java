package org.millrace.tools.pbs.qmgr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.millrace.commands.admission.AdmissionOwner;
import org.millrace.commands.node.NodeOwner;
import org.millrace.ifl.call.Call;
import org.millrace.ifl.call.Endpoint;
import org.millrace.model.access.Identity;
import org.millrace.model.config.ObjectKind;
import org.millrace.model.status.Listing;
import org.millrace.model.status.Query;
import org.millrace.model.status.Status;
import org.millrace.model.status.TraceLine;
import org.millrace.owner.MemoryShard;
import org.millrace.owner.Outcome;
import org.millrace.owner.Owner;
import org.millrace.projections.LiveFacts;
import org.millrace.projections.ReadModel;
import org.millrace.schemas.admission.AdmissionCommand;
import org.millrace.schemas.envelope.Answer;
import org.millrace.schemas.envelope.CommandRecord;
import org.millrace.schemas.envelope.CommonEvent;
import org.millrace.schemas.envelope.EventRecord;
import org.millrace.schemas.envelope.Layout;
import org.millrace.schemas.envelope.Origin;
import org.millrace.schemas.envelope.OwnerKind;
import org.millrace.schemas.envelope.ShardId;
import org.millrace.schemas.envelope.UserCommand;
import org.millrace.schemas.node.NodeCommand;
import org.millrace.schemas.partition.PartitionCommand;
import org.millrace.schemas.payload.Payload;
import org.millrace.schemas.run.RunId;
import org.millrace.schemas.run.Usage;
import org.millrace.tools.pbs.FakeCaller;

/** What {@code print} writes, given to the real owners of a fresh cluster, makes the same configuration. */
class ReloadTest {
    private static final String PRINT_ALL = "print server; print node @default; print hook";
    private static final String LIST_ALL =
            "list server; list queue front,short,workq; list node n1[0],gpu0; list hook; list sched; list policies; list time_window off,nights,weekends";
    private static final String SITE = """
            create resource widgets type=long, flag=nh
            create resource tags type=string_array, flag=h
            create queue front queue_type=route
            create queue short queue_type=e, enabled=t, started=t, resources_max.widgets=2
            set queue short acl_users="alice,-bob", max_run_res.ncpus="[u:PBS_GENERIC=4],[g:staff=8]"
            set queue front route_destinations=short,workq, enabled=t
            set queue workq comment="it's the ""usual"" one; #1 \\\\ ", priority=-5
            set server default_queue=front, managers=bob@*,carol@head, default_qsub_arguments="-j oe -m n"
            set server max_queued=[u:alice=2],[o:PBS_ALL=100], job_history_duration=24:00:00
            create node n1[0] resources_available.tags="red,blue", resources_available.widgets=4, queue=short
            create node gpu0 Mom=n1, state=offline, comment='bad fan'
            create time_window off duration=0
            create new time_window nights = "RRULE:FREQ=DAILY;BYHOUR=18", duration=14:00:00, timezone=Europe/Paris
            create time_window weekends rrule="FREQ=WEEKLY;BYDAY=SA,SU"
            set time_window off include=nights,weekends
            create policy quiet time_window=off
            create policy usual
            create sched s1 partition=P1, scheduling=true, policy=quiet,usual
            set sched policy=usual, scheduler_iteration=60
            create hook gate event="queuejob,periodic", order=3
            import hook gate application/x-config base64 -
            e30=

            set hook gate config_name="site settings.json"
            import hook gate application/x-python default -
            import pbs

            pbs.event().accept()
            """;

    @Test
    void aSiteIsTheSameAfterPrintingAndLoading() {
        Owners original = new Owners();
        original.qmgr(SITE);
        String printed = original.qmgr(PRINT_ALL);

        Owners fresh = new Owners();
        fresh.qmgr(printed);

        assertThat(fresh.qmgr(PRINT_ALL)).isEqualTo(printed);
        assertThat(fresh.qmgr(LIST_ALL)).isEqualTo(original.qmgr(LIST_ALL));
        assertThat(fresh.qmgr("list queue workq comment")).contains("comment = it's the \"usual\" one; #1 \\\\ \n");
        assertThat(fresh.qmgr("list node gpu0")).contains("Mom = n1\n", "offline");
        assertThat(fresh.qmgr("export hook gate application/x-python default"))
                .isEqualTo("import pbs\n\npbs.event().accept()\n");
    }

    @Test
    void theManualsRecipesAreAcceptedAndReload() throws IOException {
        Owners site = new Owners();
        // A node changes partition only through the schedulers, which are not here.
        Pattern.compile("(?s)```qmgr\n(.*?)```")
                .matcher(Files.readString(Path.of("../docs/recipes.md")))
                .results()
                .map(recipe -> recipe.group(1))
                .filter(recipe -> !recipe.contains("partition="))
                .forEach(site::qmgr);
        String printed = site.qmgr("print server");

        Owners fresh = new Owners();
        fresh.qmgr(printed);

        assertThat(printed).contains("create policy in_order", "fair_share = True");
        assertThat(fresh.qmgr("print server")).isEqualTo(printed);
    }

    @Test
    void theUsualValuesOfSchedConfigAreAccepted() {
        Owners site = new Owners();

        site.qmgr("""
                set sched round_robin=false, node_sort_key="sort_priority HIGH", fair_share=false
                set sched fairshare_usage_res=cput, fairshare_entity=euser, fairshare_decay_factor=0.5
                set sched fairshare_decay_time=24:00:00, resources="ncpus,mem,arch,host,vnode,aoe,eoe"
                create policy default_prime by_queue=true
                """);

        assertThat(site.qmgr("list sched default node_sort_key")).contains("sort_priority HIGH");
    }

    @Test
    void listingsShowWhatIsActiveNow() {
        Owners site = new Owners();
        site.qmgr(SITE);

        assertThat(site.qmgr("list sched s1")).isEqualTo("""
                Sched s1
                    sched_host = head
                    partition = P1
                    scheduling = True
                    scheduler_iteration = 600
                    state = idle
                    policy = quiet,usual
                    active_policy = usual
                    preempt_queue_prio = 150
                    preempt_prio = express_queue, normal_jobs
                    preempt_order = SCR
                    preempt_sort = min_time_since_start

                """);
        assertThat(site.qmgr("list time_window nights"))
                .contains("rrule = RRULE:FREQ=DAILY;BYHOUR=18\n", "active = False");
        site.qmgr("set time_window weekends rrule=FREQ=DAILY");
        assertThat(site.qmgr("list sched s1 active_policy")).contains("= quiet,usual\n");
        assertThat(site.qmgr("list time_window off active")).contains("True");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "create time_window w rrule=FREQ=WEEKLY;BYDAY=SA",
                "create time_window w = RRULE:FREQ=WEEKLY;BYDAY=SA",
                "create time_window RRULE:FREQ=DAILY",
                "create time_window \"RRULE:FREQ=DAILY\""
            })
    void aRuleThatIsCutShortOrHasNoNameMakesNothing(String directive) {
        Owners site = new Owners();
        FakeCaller caller = new FakeCaller();
        caller.input = directive.getBytes(UTF_8);

        assertThat(caller.run(new Qmgr(), site)).isNotZero();
        assertThat(caller.stderr()).contains("create time_window NAME rrule=");
        assertThat(site.qmgr("list time_window")).isEmpty();
    }

    /** Admission and the node shards, with a read model, a queue called workq and a node called n1. */
    private static final class Owners implements Endpoint, LiveFacts {
        private static final Identity ROOT = new Identity("root", "head", List.of("root"));

        private final ReadModel model = new ReadModel(Layout.DEFAULT, this);
        private final Map<ShardId, MemoryShard<?>> shards = new HashMap<>();
        private final Map<String, Answer> answers = new HashMap<>();

        Owners() {
            for (ShardId id : Layout.DEFAULT.allShards()) {
                if (id.kind() == OwnerKind.ADMISSION || id.kind() == OwnerKind.NODES) {
                    Owner<?> owner = id.kind() == OwnerKind.NODES ? new NodeOwner() : new AdmissionOwner();
                    shards.put(id, new MemoryShard<>(owner, id, Layout.DEFAULT));
                }
            }
            deliver(
                    ShardId.ADMISSION,
                    new CommandRecord(origin("start"), true, new AdmissionCommand.Initialize("head")));
            qmgr("create node n1");
        }

        String qmgr(String script) {
            FakeCaller caller = new FakeCaller();
            caller.input = script.getBytes(UTF_8);
            int status = caller.run(new Qmgr(), this);
            assertThat(caller.stderr()).isEmpty();
            assertThat(status).isZero();
            return caller.stdout();
        }

        @Override
        public CompletableFuture<String> call(String requestId, Call call) {
            Call.Manage manage = (Call.Manage) call;
            UserCommand command = manage.kind() == ObjectKind.NODE
                    ? new NodeCommand.ManageNode(manage.verb(), manage.name(), manage.settings())
                    : new AdmissionCommand.Manage(manage.verb(), manage.kind(), manage.name(), manage.settings());
            deliver(Layout.DEFAULT.shardOf(command.address()), new CommandRecord(origin(requestId), false, command));
            return CompletableFuture.completedFuture(answers.get(requestId)).thenApply(Answer::orThrow);
        }

        private Origin origin(String requestId) {
            return new Origin(ROOT, requestId, now().plusSeconds(60));
        }

        private void deliver(ShardId to, CommandRecord record) {
            if (!shards.containsKey(to)) {
                return;
            }
            Outcome outcome = shards.get(to).handle(record, now());
            for (EventRecord event : outcome.events()) {
                model.apply(to, event);
                if (event.event() instanceof CommonEvent.Answered answered) {
                    answers.put(answered.requestId(), answered.answer());
                }
            }
            outcome.messages().forEach(message -> deliver(message.to(), message.record()));
            List<String> awaited = model.admission(state -> state.partitions().awaited());
            if (!awaited.isEmpty()) {
                deliver(
                        ShardId.ADMISSION,
                        new CommandRecord(null, true, new PartitionCommand.PublishPartitions(awaited)));
            }
        }

        @Override
        public Listing query(Query query) {
            return model.query(query, ROOT);
        }

        @Override
        public Status awaitJob(String job, String states, Duration wait) {
            throw new UnsupportedOperationException();
        }

        @Override
        public List<TraceLine> trace(String job) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void close() {}

        @Override
        public Optional<Usage> usage(RunId run) {
            return Optional.empty();
        }

        @Override
        public Optional<Payload> payload(String name) {
            return Optional.empty();
        }

        @Override
        public String ownerOf(ShardId shard) {
            return "head:1";
        }

        @Override
        public List<String> instances() {
            return List.of("head:1");
        }

        @Override
        public Instant now() {
            return Instant.EPOCH;
        }
    }
}
